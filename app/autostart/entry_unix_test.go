//go:build unix

package autostart

import (
	"encoding/xml"
	"os"
	"slices"
	"strings"
	"testing"
)

var awkward = []string{"/opt/my apps/wicket", "--home", "/a\"b\\c$d`e%f<g>&'"}

func TestADesktopEntryQuotesItsCommand(t *testing.T) {
	want := `Exec="/opt/my apps/wicket" "--home" "/a\\"b\\\\c\\$d\\` + "`" + `e%%f<g>&'"` + "\n"
	if got := desktopEntry(awkward); !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want it to end in %s", got, want)
	}
}

func TestALaunchAgentKeepsItsArguments(t *testing.T) {
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(launchAgent("wicket", awkward)), &plist); err != nil || !slices.Equal(plist.Arguments, awkward) {
		t.Errorf("got %q, %v", plist.Arguments, err)
	}
}

func TestEachHomeHasItsOwnEntry(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	want := func(step string, err error, want bool) {
		t.Helper()
		if on, errOn := On("/real"); err != nil || errOn != nil || on != want {
			t.Fatalf("after %s it is on: %v (%v, %v)", step, on, err, errOn)
		}
	}
	want("nothing", nil, false)
	want("on", Set("/real", true), true)
	want("off for another home", Set("/trial", false), true)
	path, _ := file(name("/real"))
	want("the desktop's own switch", os.WriteFile(path, []byte(desktopEntry(awkward)+"Hidden=true\n"), 0o600), false)
	want("on again", Set("/real", true), true)
	want("off", Set("/real", false), false)
	if Set("/real\nExec=other", true) == nil {
		t.Error("a path with a line break was written")
	}
}
