package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// os/exec drops the handle of the first thread, so ResumeThread is out of reach.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// Detach sets cmd up to outlive its parent and terminal.
func Detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
}

func command(path string, args []string) (*exec.Cmd, error) {
	if !isBatch(path) {
		cmd := exec.Command(path, args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{}
		return cmd, nil
	}
	line, err := batchCommandLine(path, args)
	if err != nil {
		return nil, err
	}
	system, err := windows.GetSystemDirectory() // not %COMSPEC%, which the host's parent chooses
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(filepath.Join(system, "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: line}
	return cmd, nil
}

// startTree starts cmd in a Job Object, and returns a function that ends all that is in it.
// Windows does the same when the host dies, since that closes the job's only handle,
// but then nothing is left to remove a container.
func startTree(cmd *exec.Cmd, inside *container) (end func(), err error) {
	job, err := newJob()
	if err != nil {
		return nil, err
	}
	end = sync.OnceFunc(func() {
		_ = windows.TerminateJobObject(job, 1) // closing alone would report exit status 0
		_ = windows.CloseHandle(job)
		if inside != nil {
			inside.remove(cmd)
		}
	})
	// Suspended, so that it can start nothing before it is in the job.
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	if err := resumeIn(job, cmd.Process); err != nil {
		end()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, err
	}
	return end, nil
}

// remove has the engine that client reached remove the container.
func (c *container) remove(client *exec.Cmd) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	engine := func(args ...string) string {
		cmd := exec.CommandContext(ctx, client.Path, slices.Concat(c.options, args)...)
		cmd.Dir, cmd.Env, cmd.WaitDelay = client.Dir, client.Env, stderrGrace
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		out, _ := cmd.Output() // an engine that is down runs no container
		return string(out)
	}
	for id := range strings.FieldsSeq(engine("ps", "--all", "--quiet", "--filter", "label="+c.label)) {
		engine("rm", "--force", id)
	}
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pin runtime.Pinner // the call takes a plain integer, so limits must not move
	pin.Pin(&limits)
	defer pin.Unpin()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

func resumeIn(job windows.Handle, child *os.Process) error {
	var failure error
	err := child.WithHandle(func(handle uintptr) {
		if failure = windows.AssignProcessToJobObject(job, windows.Handle(handle)); failure != nil {
			return
		}
		if status, _, _ := resumeProcess.Call(handle); status != 0 {
			failure = windows.NTStatus(status)
		}
	})
	return errors.Join(err, failure)
}
