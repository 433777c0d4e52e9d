//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"wicket/tests/harness"
)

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
