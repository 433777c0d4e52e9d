//go:build unix

package process

import (
	"fmt"
	"os/exec"
	"slices"
	"sync"
	"syscall"
)

// watchdog reads the number of a process group, and ends that group when its stdin closes. The
// kernel closes it however the host dies, so a crash and an orderly stop take the same path.
// Its arguments, if any, are a container's label and then its engine's command.
const watchdog = `# wicket watchdog
trap '' HUP INT TERM
read -r group || exit 0
read -r _
kill -s TERM -- "-$group" && command -p sleep 1 && kill -s KILL -- "-$group"
if [ $# -gt 0 ]; then
	label=$1
	shift
	for id in $("$@" ps --all --quiet --filter "label=$label"); do "$@" rm --force "$id"; done
fi
exit 0`

// Detach sets cmd up to outlive its parent and terminal.
func Detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
}

func command(path string, args []string) (*exec.Cmd, error) {
	return exec.Command(path, args...), nil
}

// startTree starts cmd in a process group of its own, and returns a function that sets about
// ending the group, and the container if there is one.
func startTree(cmd *exec.Cmd, inside *container) (end func(), err error) {
	dog := exec.Command("/bin/sh", "-c", watchdog)
	dog.Dir, dog.Env = "/", []string{}
	if inside != nil {
		dog.Args = slices.Concat(dog.Args, []string{"sh", inside.label, cmd.Path}, inside.options)
		dog.Dir, dog.Env = cmd.Dir, cmd.Env // so that it reaches the same engine
	}
	Detach(dog) // a signal to the host's group must not take the watchdog with it
	leash, err := dog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := dog.Start(); err != nil {
		return nil, err
	}

	Detach(cmd) // a whole session, so that the server cannot read or type on the owner's terminal
	if err := cmd.Start(); err != nil {
		_ = leash.Close()
		_ = dog.Wait()
		return nil, err
	}
	group := cmd.Process.Pid
	_, _ = fmt.Fprintln(leash, group) // fails only if the watchdog is dead, which is handled next
	go func() {
		if dog.Wait() != nil { // someone killed it, and no server may run unwatched
			_ = syscall.Kill(-group, syscall.SIGKILL)
		}
	}()
	return sync.OnceFunc(func() { _ = leash.Close() }), nil
}
