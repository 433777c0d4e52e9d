package process

import (
	"strings"
	"testing"
)

func TestWindowsShimQuoting(t *testing.T) {
	const shim = `C:\Program Files\nodejs\npx.cmd`
	for arg, want := range map[string]string{
		`-y`:           `-y`,
		`@scope/pkg@1`: `@scope/pkg@1`,
		``:             `""`,
		`a b`:          `"a b"`,
		`x&y`:          `"x&y"`,
		`a|b>c^d`:      `"a|b>c^d"`,
		`"&calc&"`:     `"""&calc&"""`,
		`a\"b`:         `"a\\""b"`,
		`C:\my dir\`:   `"C:\my dir\\"`,
		`%PATH%`:       `"%%cd:~,%PATH%%cd:~,%"`,
	} {
		got, err := batchCommandLine(shim, []string{arg})
		if want = `cmd.exe /d /v:off /e:on /s /c ""` + shim + `" ` + want + `"`; got != want || err != nil {
			t.Errorf("%s:\n got %s, %v\nwant %s", arg, got, err, want)
		}
	}
}

func TestWindowsShimRefusals(t *testing.T) {
	for _, arg := range []string{"hunter2\ncalc", "hunter2\r", strings.Repeat("hunter2", 1200)} {
		if _, err := batchCommandLine("npx.cmd", []string{arg}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.20q: got %v, want a refusal that does not quote it", arg, err)
		}
	}
}

func TestIsBatch(t *testing.T) {
	for path, want := range map[string]bool{"npx.cmd": true, "RUN.BAT": true, "npx.cmd .": true, "node.exe": false, "cmd": false} {
		if isBatch(path) != want {
			t.Errorf("isBatch(%q) = %v", path, !want)
		}
	}
}
