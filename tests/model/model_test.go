//go:build llama

// Package model runs one real turn against llama.cpp. Run it with `make test-model`.
package model

import (
	"bytes"
	"flag"
	"net"
	"net/http"
	"os/exec"
	"testing"

	"wicket/store"
	"wicket/tests/harness"
)

var (
	program = flag.String("server", "llama-server", "llama.cpp's server")
	weights = flag.String("model", "", "a GGUF file")
)

func TestMain(m *testing.M) { harness.Main(m) }

// startLlama returns the port of a server that has loaded the model. It samples greedily, on one thread.
func startLlama(t *testing.T) (port string) {
	free, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ = net.SplitHostPort(free.Addr().String())
	free.Close()
	var log bytes.Buffer
	server := exec.CommandContext(t.Context(), *program, "--model", *weights, "--host", "127.0.0.1", "--port", port, "--offline",
		"--threads", "1", "--parallel", "1", "--ctx-size", "2048", "--predict", "64", "--temp", "0", "--jinja", "--chat-template-file", "tools.jinja")
	server.Stdout, server.Stderr = &log, &log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() {
			t.Log(log.String())
		}
	})
	harness.Await(t, "llama-server to load the model", func() bool {
		response, err := http.Get("http://127.0.0.1:" + port + "/health")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return port
}

func TestARealModelCallsATool(t *testing.T) {
	w := harness.Start(t)
	weather := w.Route("weather", harness.Tools(harness.Tool{
		Name: "now", Result: harness.Text("23 degrees and foggy"),
		Definition: `{"name":"now","description":"Returns the weather in a city.","_meta":` + harness.Read +
			`,"inputSchema":{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}}`,
	}))
	port := startLlama(t)
	t.Log(w.CLI("model", "detect", "--port", port).Stdout)
	w.CLI("model", "add", "llama", "--url", "http://127.0.0.1:"+port, "--context", "2048")
	w.CLI("client", "set", "chat", "--forms=false") // so that the prompt is short

	turn := w.Command("chat", "What is the weather in Lisbon? Use the tool weather__now.").AsOwner().Run()
	t.Logf("stderr:\n%s\nstdout:\n%s", turn.Stderr, turn.Stdout)
	harness.WantIn(t, turn.WantOK().Stdout, "23")
	harness.WantIn(t, weather.WantCalls(1)[0], "Lisbon")
	w.WantOutcomes(store.OK)
}
