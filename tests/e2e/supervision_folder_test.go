//go:build unix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"wicket/host"
	"wicket/tests/harness"
)

func TestFiveProjectsEachGetTheirOwnProcessAndFolder(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("s", harness.Tools(whereTool), readsNote)
	w.Route("fixed", harness.Tools(whereTool), readsNote, func(s *harness.Server) { s.Cwd = noted(t, "fixed") })
	token, pids := w.AddClient("editor"), map[string]bool{}
	for _, project := range []string{"one", "two", "three", "four", "five"} {
		client := connectFrom(w, noted(t, project), token)
		pid, note := whereIs(&client.Client, "s")
		wantSame(t, "the note", note, project)
		pids[pid] = true
		_, note = whereIs(&client.Client, "fixed")
		wantSame(t, "the note of a server with its own folder", note, "fixed")
	}
	wantSame(t, "processes", len(pids), 5)
}

func TestAProjectsServerIsHiddenFromOtherFolders(t *testing.T) {
	t.Parallel()
	w, shop, blog := harness.Start(t), noted(t, ""), noted(t, "")
	shopDB := w.Route("shop-db", harness.Tools(lookTool), func(s *harness.Server) { s.Project = shop })
	w.Route("blog-db", harness.Tools(lookTool), func(s *harness.Server) { s.Project = blog })
	token := w.AddClient("editor")
	connectFrom(w, filepath.Dir(plant(t, filepath.Join(shop, "src", "note"), "")), token).WantTools("shop-db__look")
	connectFrom(w, filepath.Dir(plant(t, filepath.Join(shop+"-old", "note"), "")), token).WantTools()
	inBlog := connectFrom(w, blog, token)
	inBlog.WantTools("blog-db__look")
	inBlog.Call("blog-db__look", `{}`).WantOK()
	inBlog.Call("shop-db__look", `{}`)
	shopDB.WantCalls(0)
}

func TestAServerWithSecretsStaysOutOfAFolderUntilItIsAllowed(t *testing.T) {
	t.Parallel()
	w, project := harness.Start(t), noted(t, "project")
	w.File("note", "home")
	w.SetSecret("key", "hunter2")
	w.Route("s", harness.Tools(whereTool), readsNote, func(s *harness.Server) { s.Secrets = map[string]string{"KEY": "key"} })
	token := w.AddClient("editor")
	client := connectFrom(w, project, token)
	wantNote := func(client *harness.StdioClient, want string) {
		t.Helper()
		_, note := whereIs(&client.Client, "s")
		wantSame(t, "the folder", note, want)
	}
	wantNote(client, "home")
	harness.Await(t, "the owner to be told", func() bool { return strings.Contains(w.Host.Stderr(), "until you allow "+project) })
	harness.WantIn(t, w.Command("doctor").AsOwner().Run().WantFailure("1 fault").Stdout, "wicket server set s --allow "+project)

	w.CLI("server", "set", "s", "--allow", project)
	wantNote(client, "project")
	wantSame(t, "folders withheld", len(harness.Ask[[]host.ServerState](w.Owner, "server.list", nil)[0].Withheld), 0)
	wantNote(connectFrom(w, filepath.Dir(plant(t, filepath.Join(project, "vendored", "note"), "vendored")), token), "home")
	w.CLI("server", "set", "s", "--deny", project)
	wantNote(client, "home")
}

func TestAnEqualCallFromAnotherFolderIsAnotherCall(t *testing.T) {
	t.Parallel()
	w, shop, blog := harness.Start(t), noted(t, "shop"), noted(t, "blog")
	w.Route("s", harness.Tools(harness.Tool{Name: "push", Meta: harness.Action, Result: harness.Text("${NOTE}")}), readsNote)
	token := w.AddClient("editor")
	inShop := connectFrom(w, shop, token).Go("s__push", `{}`).AwaitProgress("Waiting")
	inBlog := connectFrom(w, blog, token).Go("s__push", `{}`).AwaitProgress("Waiting")
	held := w.Confirmations()
	if len(held) != 2 {
		t.Fatalf("two projects' calls have %d confirmations", len(held))
	}
	harness.WantIn(t, strings.Join(held[1].Summary.Notes, " "), blog)
	harness.WantIn(t, w.CLI("pending").Stdout, "It runs in "+shop)
	w.Approve(held[1])
	w.Decline(held[0])
	wantSame(t, "where it ran", inBlog.Wait().WantOK().Text(), "blog")
	inShop.Wait().WantCode("X_DECLINED")
}
