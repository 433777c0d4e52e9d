package process

import (
	"strings"
	"testing"
)

func TestOnlyARunGetsALabel(t *testing.T) {
	for line, want := range map[string]string{
		"docker run -i image run":                  "run --label L -i image run",
		"/usr/bin/podman container run image":      "container run --label L image",
		"docker.exe --context run -D run image":    "--context run -D run --label L image",
		"docker --host=unix:///s run --name x img": "--host=unix:///s run --label L --name x img",
		"docker exec -i box npm run server":        "",
		"docker --debug compose run server":        "",
		"docker --context":                         "",
		"docker":                                   "",
		"npm run server":                           "",
	} {
		words := strings.Fields(line)
		got := ""
		if spec, c := labelled(Spec{Command: words[0], Args: words[1:]}); c != nil {
			got = strings.Replace(strings.Join(spec.Args, " "), c.label, "L", 1)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
