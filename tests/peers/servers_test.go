package peers

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"wicket/host/wire"
	"wicket/tests/harness"
)

// eachGeneration uses a server by its own names with a client of each generation.
func eachGeneration(t *testing.T, w *harness.Wicket, server string, use func(*testing.T, *harness.Wicket, *harness.StdioClient, string)) {
	token := w.AddClient("editor")
	for _, version := range []string{wire.Legacy, wire.Modern} {
		t.Run(version, func(t *testing.T) {
			w := w.Within(t)
			c := sdk{"typescript2", version}.start(t, w, token, w.Binary, "connect", server)
			use(t, w, c, version)
			c.Close().WantOK()
		})
	}
}

func TestFilesystemWritesOnlyWhatIsConfirmed(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	route(t, w, npmServer(t, "filesystem"), "") // with no folder but the client's roots
	eachGeneration(t, w, "filesystem", func(t *testing.T, w *harness.Wicket, c *harness.StdioClient, version string) {
		file := filepath.Join(w.Dir, version+".txt")
		path := `{"path":` + harness.Quote(file)
		call := c.Go("write_file", path+`,"content":"no"}`)
		w.Decline(w.Held())
		call.Wait().WantCode("X_DECLINED")
		if _, err := os.Stat(file); err == nil {
			t.Error("a declined call wrote its file")
		}
		call = c.Go("write_file", path+`,"content":"grüße"}`)
		w.Approve(w.Held())
		call.Wait().WantOK()
		harness.WantIn(t, c.Call("read_text_file", path+`}`).WantOK().Text(), "grüße")
	})
}

func TestMemoryKeepsWhatItIsTold(t *testing.T) {
	t.Parallel()
	w, memory := harness.Start(t), npmServer(t, "memory")
	memory.Env = map[string]string{"MEMORY_FILE_PATH": filepath.Join(w.Dir, "memory.jsonl")}
	route(t, w, memory, "")
	eachGeneration(t, w, "memory", func(t *testing.T, w *harness.Wicket, c *harness.StdioClient, version string) {
		call := c.Go("create_entities", `{"entities":[{"name":"`+version+`","entityType":"version","observations":[]}]}`)
		w.Approve(w.Held())
		call.Wait().WantOK()
		harness.WantIn(t, c.Call("read_graph", `{}`).WantOK().Text(), wire.Legacy, version)
	})
}

func TestGitStagesAFile(t *testing.T) {
	t.Parallel()
	w, repository := harness.Start(t), t.TempDir()
	if said, err := exec.Command("git", "init", repository).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	route(t, w, pypiServer(t, "git", "--repository", repository), "")
	eachGeneration(t, w, "git", func(t *testing.T, w *harness.Wicket, c *harness.StdioClient, version string) {
		if err := os.WriteFile(filepath.Join(repository, version), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		path := `{"repo_path":` + harness.Quote(repository)
		call := c.Go("git_add", path+`,"files":["`+version+`"]}`)
		w.Approve(w.Held())
		call.Wait().WantOK()
		harness.WantIn(t, c.Call("git_status", path+`}`).WantOK().Text(), "new file:   "+version)
	})
}

func TestTimeConvertsAndFails(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	route(t, w, pypiServer(t, "time"), "")
	eachGeneration(t, w, "time", func(t *testing.T, _ *harness.Wicket, c *harness.StdioClient, _ string) {
		converted := c.Call("convert_time", `{"source_timezone":"UTC","time":"12:00","target_timezone":"Asia/Tokyo"}`)
		harness.WantIn(t, converted.WantOK().Text(), "T21:00:00+09:00")
		harness.WantIn(t, c.Call("get_current_time", `{"timezone":"Nowhere/Land"}`).Result, `"isError":true`, "Nowhere/Land")
	})
}
