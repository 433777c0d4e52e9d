// Command client is Wicket as the client of the official conformance suite. It does what an
// owner would, with Wicket's own commands, and visits the sign-in page as their browser would.
//
//	client WICKET SERVER_URL
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	name = "suite"
	// maxSignIns is where an owner would give up. Wicket itself never starts one.
	maxSignIns = 3
	defaults   = `tools: {"*": {mcpletType: read, visibility: [model]}}`
)

type owner struct {
	binary, dir string
	signIns     int
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: client WICKET SERVER_URL")
	}
	dir, err := os.MkdirTemp("", "wicket-conformance-")
	if err == nil {
		err = errors.Join((&owner{binary: os.Args[1], dir: dir}).play(os.Args[2]), os.RemoveAll(dir))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (o *owner) play(url string) error {
	for file, text := range map[string]string{"passphrase": "correct horse battery staple", "mcplet.yaml": defaults} {
		if err := os.WriteFile(filepath.Join(o.dir, file), []byte(text), 0o600); err != nil {
			return err
		}
	}
	if _, err := o.run("", "init"); err != nil {
		return err
	}
	if err := o.add(url); err != nil {
		return err
	}
	if err := o.signingIn(func() error {
		_, err := o.run("", "server", "review", name, "--defaults", "mcplet.yaml", "--accept")
		return err
	}); err != nil {
		return err
	}
	added, err := o.run("", "client", "add", "driver", "--json")
	if err != nil {
		return err
	}
	var client struct{ Token string }
	if err := json.Unmarshal(added, &client); err != nil {
		return err
	}
	stop, err := o.serve()
	if err != nil {
		return err
	}
	defer stop()
	return o.callTools(client.Token)
}

// add adds the server, with the client that the scenario has registered beforehand, if any.
func (o *owner) add(url string) error {
	var registered struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &registered) // most scenarios have none
	args := []string{"server", "add", name, "--url", url}
	if registered.ID != "" {
		args = append(args, "--oauth-client", registered.ID)
	}
	if registered.Secret != "" {
		if _, err := o.run(registered.Secret, "secret", "set", "client-secret"); err != nil {
			return err
		}
		args = append(args, "--oauth-secret", "client-secret")
	}
	_, err := o.run("", args...)
	return err
}

func (o *owner) serve() (stop func(), err error) {
	host := o.command("serve", "--listen", "127.0.0.1:0")
	if err := host.Start(); err != nil {
		return nil, err
	}
	stop = func() { _, _ = host.Process.Signal(os.Interrupt), host.Wait() }
	for range 200 {
		var status struct{ Running, Locked bool }
		if said, _ := o.run("", "status", "--json"); json.Unmarshal(said, &status) == nil && status.Running && !status.Locked {
			return stop, nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	stop()
	return nil, errors.New("the host did not start")
}

func (o *owner) callTools(token string) error {
	ctx, bridge := context.Background(), o.command("connect", name)
	bridge.Env = append(bridge.Env, "WICKET_TOKEN="+token)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "driver", Version: "1"}, nil).Connect(ctx, &mcp.CommandTransport{Command: bridge}, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	for tool, err := range session.Tools(ctx, nil) {
		if err == nil {
			err = o.signingIn(func() error {
				result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool.Name, Arguments: struct{}{}})
				if err == nil && result.IsError {
					text, _ := json.Marshal(result.Content)
					err = errors.New(string(text))
				}
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// signingIn runs a step, and signs in whenever Wicket says to.
func (o *owner) signingIn(step func() error) error {
	for {
		err := step()
		if err == nil || !strings.Contains(err.Error(), "wicket server signin") || o.signIns == maxSignIns {
			return err
		}
		o.signIns++
		if _, err := o.run("", "server", "signin", name); err != nil {
			return err
		}
	}
}

// command has no display, so Wicket opens no browser of its own.
func (o *owner) command(args ...string) *exec.Cmd {
	cmd := exec.Command(o.binary, args...)
	cmd.Dir = o.dir
	cmd.Env = []string{"HOME=" + o.dir, "WICKET_HOME=" + filepath.Join(o.dir, "home"), "WICKET_PASSPHRASE_FILE=passphrase", "SHELL=/bin/sh"}
	return cmd
}

// run runs a command, and visits any page that it says to sign in at.
func (o *owner) run(input string, args ...string) ([]byte, error) {
	var stdout, stderr strings.Builder
	cmd := o.command(args...)
	cmd.Stdin, cmd.Stdout = strings.NewReader(input), &stdout
	pipe, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		fmt.Fprintln(&stderr, lines.Text())
		if page, ok := strings.CutPrefix(lines.Text(), "Sign in at "); ok {
			if err := visit(page); err != nil {
				fmt.Fprintln(&stderr, err)
				_ = cmd.Process.Signal(os.Interrupt)
			}
		}
	}
	if err := cmd.Wait(); err != nil {
		return nil, fmt.Errorf("wicket %s: %s", strings.Join(args, " "), stderr.String())
	}
	return []byte(stdout.String()), nil
}

func visit(page string) error {
	response, err := http.Get(page)
	if err != nil {
		return err
	}
	response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the browser ended at %s", response.Status)
	}
	return nil
}
