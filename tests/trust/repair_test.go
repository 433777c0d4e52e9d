package trust

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/agent"
	"wicket/host/home"
	"wicket/store"
	"wicket/tests/harness"
)

func TestAnOwnerWithADamagedArchiveSavesTheKeysAndCarriesOn(t *testing.T) {
	t.Parallel()
	names := []string{`the chat "Try it"`, "the used form ids", "the ended runs", "the list of ended runs", "the entries' last uses"}
	// The damage comes before the migration, which must not take it for sound.
	w := storedHome(t, 1)
	withFile(t, w, func(db *sql.DB) error {
		// The list of chats is the shelf whose row follows the first message's.
		_, err := db.Exec(`UPDATE archive SET sealed = randomblob(60) WHERE seq IN (SELECT min(seq) FROM archive GROUP BY shelf)
			AND seq != 1 + (SELECT min(seq) FROM archive GROUP BY shelf HAVING count(*) = 3)`)
		return err
	})
	// This is all that a kill between the migration and the unlock leaves done.
	succeed(t, must(store.Open(home.Home(w.Home).Database())).Close())

	older, saved := w.File("older", "the last sound backup"), filepath.Join(w.Dir, "saved")
	at(t, w, 0, func(o host.Owner) {
		_, err := o.VerifyRecords(host.Verification{})
		wantError(t, err, append(names, "wicket repair")...)
		_, err = o.ListChats(host.Query{Query: "failed"})
		wantError(t, err, names[0])
		_, err = o.Backup(host.Backup{Path: older, Replace: true})
		if wantError(t, err, "new file", names[0]); string(must(os.ReadFile(older))) != "the last sound backup" {
			t.Error("a damaged backup replaced an older one")
		}
		_, err = o.Backup(host.Backup{Path: saved})
		wantError(t, err, "holds every entry", names[0])
	})

	w = harness.New(t)
	succeed(t, host.Restore(home.Home(w.Home), saved, store.Opener{Kind: store.Passphrase, Secret: func() (string, error) { return harness.Passphrase, nil }}))
	harness.WantIn(t, w.CLI("repair").Stdout, names...)
	at(t, w, 0, func(o host.Owner) {
		must(o.VerifyRecords(host.Verification{}))
		must(o.ListRuns(host.Limit{}))
		must(o.StartForm(host.OperationName{Name: "rotate"}))
		must(o.Backup(host.Backup{Path: older, Replace: true}))
		must(o.RevealEntry(host.Named{Name: "key"}))
		if len(must(o.Records(store.Filter{Tool: "repair", Limit: 9}))) != 1 || len(must(o.Repair(struct{}{}))) != 0 {
			t.Error("the repair has no record, or left damage")
		}
		chat := must(o.ListChats(host.Query{Query: "failed"}))[0]
		messages := must(o.ShowChat(host.ChatPlace{ID: chat.ID})).Messages
		if len(messages) != 3 || messages[1].Text != "It failed." || messages[2].Role != agent.Notice || !strings.Contains(messages[2].Text, "repaired") {
			t.Errorf("the chat has %+v", messages)
		}
	})
}

func TestADamagedListOfChatsCostsOnlyThatChat(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.AddModel("local").Script(harness.Says("One."), harness.Says("Two."))
	for _, text := range []string{"Lost", "Kept"} {
		chat := harness.Ask[host.Identified](w.Owner, "chat.send", host.ChatMessage{Text: text})
		harness.Await(t, "the answer", func() bool { return !harness.Ask[agent.Page](w.Owner, "chat.show", chat).Running })
	}
	w.Stop()
	editFile(t, w, "DELETE FROM archive WHERE seq = 2") // which follows the first message
	at(t, w, 0, func(o host.Owner) {
		_, err := o.ListChats(host.Query{})
		if wantError(t, err, "the list of chats"); !errors.Is(err, store.ErrTampered) {
			t.Errorf("listing gives %v", err)
		}
		must(o.Repair(struct{}{}))
		if chats := must(o.ListChats(host.Query{})); len(chats) != 1 || len(must(o.ShowChat(host.ChatPlace{ID: chats[0].ID})).Messages) != 2 {
			t.Errorf("the chats are %+v", chats)
		}
	})
}
