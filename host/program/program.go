// Package program says where the wicket program is, in a way that outlasts an upgrade.
//
// [os.Executable] alone does not. On Linux it follows the running file when an installer
// moves that aside, and it resolves a link into a folder that is named after one version.
package program

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Windows has two builds side by side, since a program there either always opens a console or never has one.
const (
	consoleBuild = "wicket.exe"
	windowBuild  = "wicketw.exe"
)

var path, failure = find() // at the start, before anything can replace the file

func find() (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	if called, err := exec.LookPath(os.Args[0]); err == nil && sameFile(called, running) {
		return filepath.Abs(called)
	}
	return running, nil
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// Path returns the absolute path by which this process was started, for a client or a terminal to run.
func Path() (string, error) { return twin(windowBuild, consoleBuild), failure }

// Window is Path for the desktop to run, with no console.
func Window() (string, error) { return twin(consoleBuild, windowBuild), failure }

// twin returns the other build where this is the one, and both are installed.
func twin(one, other string) string {
	folder, name := filepath.Split(path)
	if strings.EqualFold(name, one) {
		if _, err := os.Stat(folder + other); err == nil {
			return folder + other
		}
	}
	return path
}
