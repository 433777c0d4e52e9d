package trust

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// statusOf returns a number from a process's status, such as Threads, or VmRSS in KiB. It is 0 for one that has gone.
func statusOf(pid int, name string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\n"+name+":")
	var number int
	_, _ = fmt.Sscan(rest, &number)
	return number
}

// childrenOf returns the command line of each child of a process, by its id.
func childrenOf(parent int) map[int]string {
	children := map[int]string{}
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		if pid, _ := strconv.Atoi(filepath.Base(folder)); statusOf(pid, "PPid") == parent {
			line, _ := os.ReadFile(folder + "/cmdline")
			children[pid] = string(line)
		}
	}
	return children
}

// A footprint is what a host holds of the machine.
type footprint struct{ MiB, Threads, Files, Processes int }

func footprintOf(t *testing.T, pid int) footprint {
	files, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	if err != nil {
		t.Fatal(err)
	}
	return footprint{statusOf(pid, "VmRSS") >> 10, statusOf(pid, "Threads"), len(files), len(childrenOf(pid))}
}

var goroutineHeading = regexp.MustCompile(`(?m)^goroutine [1-9]`)
