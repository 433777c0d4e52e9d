package process

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
)

// A container is what `docker run` starts. It is the engine's child and not the command's, so
// ending the tree leaves it running. It is found by a label and not by a name, which the owner
// may have chosen, and which another container may hold.
type container struct {
	options []string // those ahead of `run`, which say where the engine is
	label   string
}

var (
	engines = []string{"docker", "podman", "nerdctl"}
	// switches are those of an engine's own options that take no value.
	switches = []string{"-D", "--debug", "--debug-full", "--tls", "--tlsverify", "-r", "--remote", "--syslog", "--noout", "--transient-store"}
)

// labelled returns spec with a label for the container that it runs, or with nil if it runs none.
func labelled(spec Spec) (Spec, *container) {
	if !slices.Contains(engines, strings.TrimSuffix(strings.ToLower(filepath.Base(spec.Command)), ".exe")) {
		return spec, nil
	}
	args, verb := spec.Args, 0
	for ; verb < len(args) && strings.HasPrefix(args[verb], "-"); verb++ {
		if !strings.Contains(args[verb], "=") && !slices.Contains(switches, args[verb]) {
			verb++
		}
	}
	options := args[:min(verb, len(args))]
	if verb < len(args) && args[verb] == "container" {
		verb++
	}
	if verb >= len(args) || args[verb] != "run" {
		return spec, nil
	}
	c := &container{options, "wicket.server=" + rand.Text()}
	spec.Args = slices.Concat(args[:verb+1], []string{"--label", c.label}, args[verb+1:])
	return spec, c
}
