package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the absolute path of spec's command, and checks that its folder exists.
// Its errors never quote Args or Env, which may hold secrets.
func Find(spec Spec) (string, error) {
	dir := spec.dir()
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("cannot run in %q, which is not a folder; create it or choose another", dir)
	}
	switch {
	case spec.Command == "":
		return "", errors.New("no command to run; give a program's name or full path")
	case filepath.Base(spec.Command) != spec.Command:
		return findFile(dir, spec.Command)
	}

	// The login shell is slow, so it is asked only when the spec's own folders do not answer.
	if path, ok := search(spec.Command, folders(spec.own()["PATH"], spec.Path)); ok {
		return path, nil
	}
	env, loginErr := login()
	if path, ok := search(spec.Command, folders(env["PATH"])); ok {
		return path, nil
	}
	looked := folders(spec.Path, env["PATH"])
	if spec.own()["PATH"] != "" {
		looked = slices.Insert(looked, 0, "the server's own PATH")
	}
	err := fmt.Errorf("cannot find %q in %s; install it in one of those, or give its full path",
		spec.Command, strings.Join(looked, ", "))
	if loginErr != nil {
		err = fmt.Errorf("%w (your login PATH is unknown: %w)", err, loginErr)
	}
	return "", err
}

// dir is the folder to run in.
func (s Spec) dir() string {
	if s.Dir == "" {
		return home()
	}
	return s.Dir
}

// findFile checks a command given as a path, which may be relative to dir.
func findFile(dir, file string) (string, error) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	file, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	path, err := exec.LookPath(file)
	if err != nil {
		return "", fmt.Errorf("cannot run %s (%w); check the path, and that the file is executable", file, errors.Unwrap(err))
	}
	return path, nil
}

func search(name string, dirs []string) (string, bool) {
	for _, dir := range dirs {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, true
		}
	}
	return "", false
}

// folders lists the folders of some PATH values, each once. Relative ones are dropped, since they
// would let the folder that a server runs in supply the program.
func folders(paths ...string) []string {
	var dirs []string
	for _, path := range paths {
		for _, dir := range filepath.SplitList(path) {
			if filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}
