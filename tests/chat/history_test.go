package chat

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"wicket/host"
	"wicket/host/agent"
	"wicket/host/home"
	"wicket/store"
	"wicket/tests/harness"
)

func TestSecretsReachNeitherTheModelNorTheHistory(t *testing.T) {
	t.Parallel()
	const key, token, password, later = "sk_q7Zk2Vx9Lm4Rt8Wb3Np6Yc1Hd5Jf", "ghp_Xw4Tb8Kq2Ze6Rn1Vc9Ly3Ms7Pd", "hunter22", "tok_Bv5Nq9Xc3Jm7Wd1Zr8Kf2Ts6Gh"
	s := newScene(t, harness.Tools(lookTool))
	for name, value := range map[string]string{"key": key, "token": token, "password": password} {
		s.SetSecret(name, value)
	}
	s.model = s.AddModel("hosted", func(m *agent.Model) { m.Key = "key" })

	echo := calls("s__look", `{"key":"`+key+`"}`)
	echo.Text = "Your key is " + key
	c := s.chat("").send(fmt.Sprintln(token, password, key), echo, harness.Answer{Status: http.StatusUnauthorized, Body: "No such key: " + key})
	c.wantNotice("No such key: [wicket:key]")
	c.Do("chat.set", agent.Heading{ID: c.ID, Title: "About " + token}, nil)
	c.send("Again", harness.Answer{Text: key + " so far", Stalls: true}).awaitText("[wicket:key] so far")

	wantSame(t, "the message", s.model.Latest().Messages[1].Content, "[wicket:token] [wicket:password] [wicket:key]")
	wantSame(t, "the header", s.model.Latest().Header.Get("Authorization"), "Bearer "+key)
	harness.WantNotIn(t, fmt.Sprint(c.stop().page())+s.model.Latest().Raw, key, token, password)
	s.server.WantCalls(0)

	c.send("Remember "+later, says("Yes")).end()
	s.SetSecret("later", later)
	c.send("And now?", says("Gone")).end()
	harness.WantIn(t, s.model.Latest().Raw, "Remember [wicket:later]")
}

func TestHistoryIsEncryptedSearchableAndDeletable(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(lookTool))
	first := s.chat("").send("Where is the Aardvark?", calls("s__look", `{"in":"burrowland"}`), says("Beside the pangolin"))
	first.end()
	second := s.chat(agent.ToolOnly).send("Feed the aardvark", calls("s__look", `{}`), says(""))
	second.end()
	wantFound := func(query string, want ...string) {
		t.Helper()
		var ids []string
		for _, heading := range harness.Ask[[]agent.Heading](s.Owner, "chat.list", host.Query{Query: query}) {
			ids = append(ids, heading.ID)
		}
		wantSame(t, "the chats with "+query, fmt.Sprint(ids), fmt.Sprint(want))
	}
	wantFound("AARDVARK", second.ID, first.ID)
	wantFound("aardvark pangolin burrowland", first.ID)
	wantFound("okapi")
	first.send("And the okapi?", says("Asleep")).end()
	wantFound("okapi", first.ID)

	files, _ := filepath.Glob(home.Home(s.Home).Database() + "*")
	wantSame(t, "there is a database", len(files) > 0, true)
	for _, file := range files {
		data, err := os.ReadFile(file)
		wantSame(t, "reading "+file, err, nil)
		harness.WantNotIn(t, string(data), "ardvark", "pangolin", "burrowland", "okapi")
	}

	first.send("Last", harness.Answer{Text: "Still", Stalls: true}).awaitText("Still")
	s.Do("chat.delete", host.Identified{ID: first.ID}, nil)
	wantFound("", second.ID)
	harness.WantIn(t, fmt.Sprint(s.Try("chat.show", host.ChatPlace{ID: first.ID}, nil)), "no such chat")

	s.Stop()
	inVault(t, s.Wicket, func(vault *store.Vault) error {
		for id, want := range map[string]int{first.ID: 0, second.ID: 2} {
			messages, err := store.NewArchive[agent.Message](vault, "chat "+id).All()
			wantSame(t, "the messages in the file", fmt.Sprint(len(messages), err), fmt.Sprint(want, nil))
		}
		heading := agent.Heading{ID: second.ID, Model: "m", Mode: "unheard-of", Updated: time.Now()}
		return vault.Commit(nil, store.NewArchive[agent.Heading](vault, "chat").Put(second.ID, heading))
	})
	s.restart()
	wantFound("feed", second.ID)
	wantSame(t, "an unknown stored mode", second.page().Mode, agent.Normal)
	second.send("Hello", says("Mere text")).awaitText("assistant: Mere text")
}

// inVault opens the vault of a host that has stopped.
func inVault(t *testing.T, w *harness.Wicket, work func(*store.Vault) error) {
	t.Helper()
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	db, err := store.Open(home.Home(w.Home).Database())
	check(err)
	defer db.Close()
	slot, err := db.Slot(store.Passphrase)
	check(err)
	key, err := slot.Open(harness.Passphrase)
	check(err)
	vault, err := db.Unlock(key)
	check(err)
	defer vault.Close()
	check(work(vault))
}
