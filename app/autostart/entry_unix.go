//go:build unix

package autostart

import (
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/natefinch/atomic"
)

const labelPrefix = "local.wicket."

func file(name string) (string, error) {
	if runtime.GOOS == "darwin" {
		folder, err := os.UserHomeDir()
		return filepath.Join(folder, "Library", "LaunchAgents", labelPrefix+name+".plist"), err
	}
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "autostart", name+".desktop"), err
}

// switchedOff matches what a desktop's own settings add to an entry, instead of removing it.
var switchedOff = regexp.MustCompile(`(?m)^(Hidden=true|X-GNOME-Autostart-enabled=false)$`)

func exists(name string) (bool, error) {
	path, err := file(name)
	if err != nil {
		return false, err
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && !switchedOff.Match(text), err
}

func write(name string, command []string) error {
	path, err := file(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	text := desktopEntry(command)
	if runtime.GOOS == "darwin" {
		text = launchAgent(name, command)
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}

func remove(name string) error {
	path, err := file(name)
	if err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// In Exec, a backslash escapes within quotes, and is then itself escaped as in any value.
var execEscapes = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`)

func desktopEntry(command []string) string {
	var words []string
	for _, word := range command {
		words = append(words, `"`+execEscapes.Replace(word)+`"`)
	}
	return "[Desktop Entry]\nType=Application\nName=Wicket\nIcon=wicket\nExec=" + strings.Join(words, " ") + "\n"
}

func launchAgent(name string, command []string) string {
	var words strings.Builder
	for _, word := range command {
		words.WriteString("<string>" + html.EscapeString(word) + "</string>")
	}
	// Unless it is Interactive, launchd throttles the host and its servers.
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
  <dict>
    <key>Label</key><string>%s</string>
    <key>ProgramArguments</key><array>%s</array>
    <key>RunAtLoad</key><true/>
    <key>ProcessType</key><string>Interactive</string>
  </dict>
</plist>
`, labelPrefix+name, &words)
}
