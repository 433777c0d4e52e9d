//go:build unix

package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"wicket/host"
	"wicket/host/catalog"
	"wicket/tests/harness"
)

// whereTool answers with its process's id and $NOTE.
var whereTool = harness.Tool{Name: "where", Meta: harness.Read, Result: harness.Text("${pid} ${NOTE}")}

// behind starts a server through a shell script, in which "$@" is the server.
func behind(script string) func(*harness.Server) {
	return func(s *harness.Server) {
		s.Command, s.Args = "/bin/sh", append([]string{"-c", script, "sh"}, s.Argv()...)
	}
}

// readsNote has a server read $NOTE from a relative path.
var readsNote = behind(`NOTE=$(cat note) exec "$@"`)

func plant(t *testing.T, path, text string) string {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

// noted returns a folder that has a note.
func noted(t *testing.T, note string) string {
	t.Helper()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	plant(t, filepath.Join(folder, "note"), note)
	return folder
}

func connectFrom(w *harness.Wicket, folder, token string, server ...string) *harness.StdioClient {
	command := w.Command(append([]string{"connect"}, server...)...).AsClient(token)
	command.Dir = folder
	client := command.Speak()
	client.Greet()
	return client
}

func whereIs(client *harness.Client, server string) (pid, note string) {
	pid, note, _ = strings.Cut(client.Call(server+"__where", `{}`).WantOK().Text(), " ")
	return pid, note
}

// hostEndings are the ways in which a host goes.
var hostEndings = map[string]func(*harness.Wicket){
	"stopped": (*harness.Wicket).Stop,
	"killed":  func(w *harness.Wicket) { w.Host.Kill() },
}

// stubborn is a script that ignores EOF and SIGTERM, and ends only once the folder $1 has gone.
const stubborn = `trap '' TERM HUP; touch "$1/$$.pid"; while [ -d "$1" ]; do sleep 0.2; done`

// stubbornIn counts the live processes that have run stubborn on a folder.
func stubbornIn(folder string) (alive int) {
	files, _ := filepath.Glob(filepath.Join(folder, "*.pid"))
	for _, file := range files {
		pid, _ := strconv.Atoi(strings.TrimSuffix(filepath.Base(file), ".pid"))
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		if syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ") { // an init may never reap
			alive++
		}
	}
	return alive
}

func TestAGrandchildThatIgnoresEverythingEndsWithTheHost(t *testing.T) {
	t.Parallel()
	for name, end := range hostEndings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, pids := harness.Start(t), t.TempDir()
			server := w.Route("s", harness.Tools(lookTool), behind(`sh -c "$STUBBORN" sh "$PIDS" & "$@"`),
				func(s *harness.Server) { s.Env = map[string]string{"STUBBORN": stubborn, "PIDS": pids} })
			harness.Await(t, "the review's grandchild to end", func() bool { return stubbornIn(pids) == 0 })
			w.Dial(w.AddClient("editor")).Call("s__look", `{}`).WantOK()
			harness.Await(t, "the grandchild", func() bool { return stubbornIn(pids) == 1 })
			end(w)
			harness.Await(t, "the grandchild to end", func() bool { return stubbornIn(pids) == 0 })
			server.AwaitProcesses(0)
		})
	}
}

// standInDocker stands in for the real client, with no engine. Its containers are files in $DOCKER_CONFIG that
// hold their labels. As real ones do, they outlast the client; it refuses options after the image, and another context.
const standInDocker = `#!/bin/sh
[ "$1 $2" = "--context work" ] || exit 125
verb=$3; shift 3
case $verb in
run)
	while :; do
		case $1 in
		--label) echo "$2" >> "$DOCKER_CONFIG/c$$"; shift 2;;
		-i|--rm) shift;;
		image) shift; break;;
		*) exit 125;;
		esac
	done
	touch "$DOCKER_CONFIG/c$$"
	exec "$@";;
ps) [ "$1 $2 $3" = "--all --quiet --filter" ] && cd "$DOCKER_CONFIG" && grep -lxF -- "${4#label=}" *;;
rm) [ "$1" = --force ] && rm "$DOCKER_CONFIG/$2";;
esac`

func TestAContainerEndsWithItsOwnSessionAndWithTheHost(t *testing.T) {
	t.Parallel()
	for name, end := range hostEndings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, engine := harness.Start(t), t.TempDir()
			bystander := plant(t, filepath.Join(engine, "bystander"), "team=mine\n")
			awaitContainers := func(n int) {
				t.Helper()
				harness.Await(t, strconv.Itoa(n)+" containers", func() bool {
					files, _ := filepath.Glob(filepath.Join(engine, "c*"))
					return len(files) == n
				})
			}
			w.Route("s", harness.Tools(lookTool), func(s *harness.Server) {
				s.Args = append(strings.Fields("--context work run -i --rm --label team=mine image"), s.Argv()...)
				s.Command, s.Env = plant(t, filepath.Join(w.Dir, "docker"), standInDocker), map[string]string{"DOCKER_CONFIG": engine}
			})
			awaitContainers(0)
			token := w.AddClient("editor")
			first, second := w.Dial(token), w.Dial(token)
			first.Call("s__look", `{}`).WantOK()
			second.Call("s__look", `{}`).WantOK()
			awaitContainers(2)
			first.Close()
			awaitContainers(1)
			end(w)
			awaitContainers(0)
			if _, err := os.Stat(bystander); err != nil {
				t.Errorf("another container was removed: %v", err)
			}
		})
	}
}

func TestACommandIsFoundOnTheLoginPathOrTheFailureSaysWhereItLooked(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	managed := filepath.Join(w.Dir, "version manager")
	w.File(".profile", `echo welcome; PATH="$HOME/version manager:$PATH"; export PATH`)
	plant(t, filepath.Join(managed, "managed-npx"), "#!/bin/sh\nexec managed-node \"$@\"") // which needs that PATH too
	plant(t, filepath.Join(managed, "managed-node"), "#!/bin/sh\nexec \"$@\"")
	add := func(name string, argv ...string) harness.Result {
		return w.Command(append([]string{"server", "add", name, "--"}, argv...)...).AsOwner().With("PATH=/usr/bin:/bin").Run()
	}
	harness.WantNotIn(t, add("other", "absent-npx").WantFailure(`cannot find "absent-npx"`, managed, "/usr/bin", "full path").Stderr, "restart")

	w.Command("serve", "--listen", "127.0.0.1:0").With("PATH=/usr/bin:/bin").Start()
	harness.Await(t, "the host", w.Running)
	w.Unlock().Route("s", harness.Tools(lookTool), func(s *harness.Server) { s.Command, s.Args = "managed-npx", s.Argv() })
	w.Dial(w.AddClient("editor")).Call("s__look", `{}`).WantOK()
}

func TestASlowServerHoldsNobodyUpAndThenJoins(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	gate := filepath.Join(w.Dir, "gate")
	script := harness.Script{Tools: []harness.Tool{lookTool}, Prompts: []string{"greet"}}
	slow := w.Route("slow", script, behind(`while [ -e "$HOME/gate" ]; do touch "$HOME/waiting"; sleep 0.1; done; exec "$@"`))
	w.Route("quick", script)
	plant(t, gate, "")
	client := w.Dial(w.AddClient("editor"))
	call := client.Go("slow__look", `{}`)
	harness.Await(t, "the slow start", func() bool { _, err := os.Stat(filepath.Join(w.Dir, "waiting")); return err == nil })

	client.WantTools("quick__look", "slow__look")
	client.Call("quick__look", `{}`).WantOK()
	harness.WantIn(t, client.Request("prompts/list", `{}`).Result, "quick__greet", "slow__greet")
	w.AddPool("owner-is-not-held-up", 0)
	slow.WantCalls(0)

	os.Remove(gate)
	call.Wait().WantOK()
	slow.WantCalls(1)
}

func TestConnectingAndListingStartNothing(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	server := w.Route("s", harness.Script{Tools: []harness.Tool{lookTool}, Prompts: []string{"greet"}})
	token, greetings := w.AddClient("editor"), len(server.Received("initialize"))
	w.Stop() // so that the lists come from the disk
	w.Serve()
	w.Unlock()
	all, one := w.Connect(token), w.Connect(token, "s")
	all.WantTools("s__look")
	one.WantTools("look")
	harness.WantIn(t, all.Request("prompts/list", `{}`).Result, `"s__greet"`)
	harness.WantIn(t, one.Request("prompts/list", `{}`).Result, `"greet"`)
	wantSame(t, "starts after listing", len(server.Received("initialize")), greetings)
	one.Call("look", `{}`).WantOK()
	wantSame(t, "starts after a call", len(server.Received("initialize")), greetings+1)
}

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

func TestAFailingServerIsRestartedWithBackOff(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("s", harness.Tools(lookTool, harness.Tool{Name: "die", Meta: harness.Read, Dies: true}),
		behind(`[ -e "$HOME/broken" ] || exec "$@"; echo >> "$HOME/broken"; echo no database >&2; exit 3`))
	client := w.Dial(w.AddClient("editor"))
	client.Call("s__die", `{}`)
	client.Call("s__look", `{}`).WantOK()

	broken := w.File("broken", "")
	hammer := func() (reply harness.Reply) {
		harness.Await(t, "a long pause", func() bool {
			reply = client.Call("s__look", `{}`)
			return strings.Contains(reply.Raw, "keeps failing")
		})
		return reply
	}
	hammer().WantCode("SERVICE_UNAVAILABLE", "started again in", "exit status 3", "wicket server logs s")
	for range 20 {
		client.Call("s__look", `{}`)
	}
	if starts, _ := os.ReadFile(broken); len(starts) > 8 {
		t.Errorf("it was started %d times", len(starts))
	}
	awaitServerLog(t, w, "s", "no database")
	harness.WantIn(t, harness.Ask[[]host.ServerState](w.Owner, "server.list", nil)[0].Trouble, "exit status 3")

	os.Remove(broken)
	harness.Await(t, "it to recover by itself", func() bool { return client.Call("s__look", `{}`).Code() == "" })

	w.File("broken", "")
	client.Call("s__die", `{}`)
	hammer()
	os.Remove(broken)
	w.CLI("server", "restart", "s")
	client.Call("s__look", `{}`).WantOK()
}

func TestAToolThatOneProcessAddsIsReviewedAndCalledOnThatProcess(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	// Only a process that starts in the project plays the script that grows.
	growing := harness.NewServer(t, "s", harness.Tools(whereTool))
	w.Route("s", harness.Tools(whereTool), behind(`[ -e note ] && exec "$1" "$2" "$(cat note)"; exec "$@"`))
	token := w.AddClient("editor")
	client, other := connectFrom(w, noted(t, growing.Args[1]), token), w.Dial(token)
	pid, _ := whereIs(&client.Client, "s")
	otherPID, _ := whereIs(&other.Client, "s")

	added := harness.Tool{Name: "added", Meta: harness.Read, Result: harness.Text("${pid}")}
	growing.Rewrite(harness.Tools(whereTool, added))
	growing.Announce()
	harness.Await(t, "the new tool", func() bool {
		return slices.ContainsFunc(harness.Ask[[]catalog.Tool](w.Owner, "tool.list", nil), func(tool catalog.Tool) bool { return tool.Name == "added" })
	})
	client.Call("s__added", `{}`)
	growing.WantCalls(1)
	w.Review("s", "")
	wantSame(t, "the process", client.Call("s__added", `{}`).WantOK().Text(), pid)
	after, _ := whereIs(&other.Client, "s")
	wantSame(t, "the other session's process, with all its state", after, otherPID)
}

func TestAServerInDevelopmentReloadsWithoutReview(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	server := w.Route("s", harness.Tools(lookTool))
	w.CLI("server", "set", "s", "--develop")
	token := w.AddClient("editor")
	client := w.Dial(token)
	client.Call("s__look", `{}`).WantOK()
	tools := []harness.Tool{lookTool, {Name: "unfit", Meta: harness.Read, Schema: `{"type":"string"}`}, sendTool}
	grow := func(name string) {
		tools = append(tools, harness.Tool{Name: name, Meta: harness.Read})
		server.Rewrite(harness.Tools(tools...))
	}
	awaitTool := func(client *harness.HTTPClient, name string) {
		t.Helper()
		harness.Await(t, name+" to be listed", func() bool { return slices.Contains(client.Tools(), name) })
		client.Call(name, `{}`).WantOK()
	}

	grow("announced")
	server.Announce()
	awaitTool(client, "s__announced")
	wantSame(t, "the inadmissible tool is routed", w.Tool("s", "unfit").Routed, false)
	client.Go("s__send", `{}`)
	w.Decline(w.Held())

	grow("restarted")
	w.CLI("server", "restart", "s")
	awaitTool(client, "s__restarted")

	grow("reconnected")
	fresh := w.Dial(token)
	harness.WantIn(t, strings.Join(fresh.Tools(), " "), "s__reconnected") // at once, since many clients list only once
	fresh.Call("s__reconnected", `{}`).WantOK()

	w.CLI("server", "set", "s", "--develop=false")
	grow("finished")
	client.Call("s__look", `{}`).WantOK()
	wantSame(t, "a new tool after development", w.Tool("s", "finished").State, catalog.New)
}

func TestServerLogsPrintsNoSecretAndNoEscape(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.SetSecret("key", "hunter2")
	w.Route("s", harness.Tools(lookTool), behind(`printf 'using %s\033[2J\n' "$KEY" >&2; echo "stdout has $KEY"; exec "$@"`),
		func(s *harness.Server) { s.Secrets = map[string]string{"KEY": "key"} })
	awaitServerLog(t, w, "s", "using")
	log := w.CLI("server", "logs", "s").Stdout
	harness.WantIn(t, log, "using [wicket:key]", "stdout has [wicket:key]")
	harness.WantNotIn(t, log, "hunter2", "\033")
}
