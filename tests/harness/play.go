package harness

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"
)

const serverArgument = "play-scripted-server"

// lenient reads whatever the host sends, so that a test sees it arrive.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A player is one process of a scripted server, by its folder.
type player string

type request struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Params struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
		URI       string         `json:"uri"`
		Cursor    string         `json:"cursor"`
		Meta      struct {
			ProgressToken jsontext.Value `json:"progressToken"`
		} `json:"_meta"`
	} `json:"params"`
}

// play serves on stdio until stdin ends, and never returns.
func play(dir string) {
	p := player(dir)
	alive := flock.New(filepath.Join(dir, strconv.Itoa(os.Getpid())+aliveSuffix))
	log, err := os.OpenFile(filepath.Join(dir, receivedFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err := cmp.Or(err, alive.Lock()); err != nil {
		panic(err)
	}
	defer alive.Close() // keeps the file from the garbage collector
	go p.announce(p.read(announceFile))
	for lines := bufio.NewReader(os.Stdin); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			syscall.Exit(0) // os.Exit would sleep a second for the race detector
		}
		var r request
		_ = json.Unmarshal(line, &r, lenient)
		_, _ = log.Write(append([]byte(r.Method+" "), line...))
		if r.ID != nil && r.Method != "" {
			go p.answer(r)
		}
	}
}

func (p player) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(string(p), name))
	return string(data)
}

func (p player) announce(last string) {
	for range time.Tick(50 * time.Millisecond) {
		if now := p.read(announceFile); now != last {
			last = now
			fmt.Println(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`)
		}
	}
}

func (p player) answer(r request) {
	var script Script
	if err := json.Unmarshal([]byte(p.read(scriptFile)), &script); err != nil {
		panic(err)
	}
	tool := slices.IndexFunc(script.Tools, func(t Tool) bool { return t.Name == r.Params.Name })
	view, isView := script.Views[r.Params.URI]
	switch text, isResource := script.Resources[r.Params.URI]; {
	case r.Method == "initialize":
		say(os.Stdout, script.Banner)
		prompts := map[bool]string{true: `,"prompts":{}`}[len(script.Prompts) > 0]
		r.reply("result", expand(`{"protocolVersion":"2025-11-25","capabilities":{"tools":{"listChanged":true},"resources":{}`+prompts+`},`+
			`"serverInfo":{"name":"scripted","version":"1"},"instructions":`+Quote(script.Instructions)+`}`))
	case r.Method == "tools/list":
		p.block(script.ListBlocks)
		r.reply("result", expand(script.page(r.Params.Cursor)))
	case r.Method == "prompts/list" && len(script.Prompts) > 0:
		r.reply("result", `{"prompts":[{"name":"`+strings.Join(script.Prompts, `"},{"name":"`)+`"}]}`)
	case r.Method == "resources/read" && isResource:
		r.reply("result", `{"contents":[{"uri":`+Quote(r.Params.URI)+`,"text":`+Quote(text)+`}]}`)
	case r.Method == "resources/read" && isView:
		r.reply("result", `{"contents":[{"uri":`+Quote(r.Params.URI)+`,"mimeType":"text/html;profile=mcp-app","text":`+Quote(view.HTML)+
			`,"_meta":{"ui":`+cmp.Or(view.UI, "{}")+`}}]}`)
	case r.Method == "tools/call" && tool >= 0:
		p.call(r, script.Tools[tool])
	default:
		r.reply("error", `{"code":-32601,"message":"the script has no such thing"}`)
	}
}

func (s Script) page(cursor string) string {
	start, _ := strconv.Atoi(cursor)
	end := min(start+cmp.Or(s.PageSize, len(s.Tools)), len(s.Tools))
	var definitions []string
	for _, tool := range s.Tools[start:end] {
		definitions = append(definitions, tool.definition())
	}
	page := `{"tools":[` + strings.Join(definitions, ",") + `]`
	if end < len(s.Tools) {
		page += fmt.Sprintf(`,"nextCursor":"%d"`, end)
	} else if s.StuckCursor {
		page += fmt.Sprintf(`,"nextCursor":"%d"`, start)
	}
	return page + "}"
}

func (p player) call(r request, tool Tool) {
	say(os.Stdout, tool.Stdout)
	say(os.Stderr, tool.Stderr)
	if token := r.Params.Meta.ProgressToken; token != nil && tool.Progress != "" {
		say(os.Stdout, `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":`+string(token)+
			`,"progress":1,"message":`+Quote(tool.Progress)+`}}`)
	}
	p.block(tool.Blocks)
	switch {
	case tool.Dies:
		syscall.Exit(1)
	case tool.Error != "":
		r.reply("error", expand(tool.Error))
	case tool.Result != "":
		r.reply("result", strings.ReplaceAll(expand(tool.Result), "${padding}", strings.Repeat("x", tool.Padding)))
	default:
		r.reply("result", Text(string(r.Params.Arguments)))
	}
}

func (p player) block(blocks bool) {
	for blocks && p.read(releaseFile) == "" {
		time.Sleep(100 * time.Millisecond)
	}
}

func (r request) reply(key, value string) {
	_, _ = os.Stdout.WriteString(`{"jsonrpc":"2.0","id":` + string(r.ID) + `,"` + key + `":` + value + "}\n")
}

func say(to *os.File, line string) {
	if line != "" {
		_, _ = to.WriteString(expand(line) + "\n")
	}
}

var variable = regexp.MustCompile(`\$\{[A-Z_]+\}`)

func expand(text string) string {
	return variable.ReplaceAllStringFunc(strings.ReplaceAll(text, "${pid}", strconv.Itoa(os.Getpid())), os.ExpandEnv)
}
