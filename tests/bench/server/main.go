// Command server is a stdio MCP server that costs next to nothing, so that a gateway's own cost shows.
// Its large results are made afresh from a random seed at each start.
//
//	server TOOLS
package main

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"

	"wicket/host/wire"
	"wicket/tests/bench/sample"
)

const tool = `{"name":%q,"description":"Finds the items of one collection that match some words, and returns each with its id, its title and when it last changed.",` +
	`"inputSchema":{"type":"object","properties":{"text":{"type":"string","description":"The words to look for, in any order."},` +
	`"limit":{"type":"integer","description":"How many items to return at most.","minimum":1,"maximum":100},` +
	`"state":{"type":"string","enum":["open","closed","any"]}},"required":["text"]},"annotations":{"readOnlyHint":%v}}`

var results = map[string]func() []byte{
	"prose": sync.OnceValue(func() []byte { return wire.TextResult(false, sample.Prose(1<<20)) }),
	"code":  sync.OnceValue(func() []byte { return wire.TextResult(false, sample.Code(1<<20)) }),
	"image": sync.OnceValue(func() []byte {
		data := make([]byte, 3<<18)
		for i := range data {
			data[i] = byte(rand.Uint32())
		}
		return fmt.Appendf(nil, `{"content":[{"type":"image","mimeType":"image/png","data":"%s"}]}`, base64.StdEncoding.EncodeToString(data))
	}),
}

func main() {
	count, _ := strconv.Atoi(os.Args[1])
	tools := []string{fmt.Sprintf(tool, "act", false)}
	for _, name := range []string{"echo", "take", "prose", "code", "image"} {
		tools = append(tools, fmt.Sprintf(tool, name, true))
	}
	for len(tools) < count {
		tools = append(tools, fmt.Sprintf(tool, fmt.Sprint("find_", len(tools)), true))
	}
	list := []byte(`{"tools":[` + strings.Join(tools, ",") + `]}`)

	in, out := bufio.NewReaderSize(os.Stdin, 64<<10), bufio.NewWriterSize(os.Stdout, 64<<10)
	for line, err := in.ReadBytes('\n'); err == nil; line, err = in.ReadBytes('\n') {
		request, _ := wire.Split(line, 3)
		params, key, answer := request.Find("params").Members, "result", []byte("{}")
		switch name := params.Text("name"); request.Text("method") {
		case "initialize":
			answer = []byte(`{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"bench","version":"1"}}`)
		case "tools/list":
			answer = list
		case "tools/call":
			if answer = wire.TextResult(false, "ok"); results[name] != nil {
				answer = results[name]()
			} else if name == "echo" {
				answer = wire.TextResult(false, params.Find("arguments").Members.Text("text"))
			}
		default:
			key, answer = "error", []byte(`{"code":-32601,"message":"method not found"}`)
		}
		if id := request.Find("id").Value; id != nil {
			fmt.Fprintf(out, `{"id":%s,"jsonrpc":"2.0","%s":`, id, key)
			_, _ = out.Write(answer)
			_, _ = out.WriteString("}\n")
		}
		if in.Buffered() == 0 && out.Flush() != nil {
			return
		}
	}
}
