package wire

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Structured returns the structured part of a tool's result: structuredContent or, failing that, its first text block.
func (o Object) Structured() jsontext.Value {
	if value := o.Find("structuredContent").Value; value != nil {
		return value
	}
	var content []struct {
		Text string `json:"text"`
	}
	if json.Unmarshal(o.Find("content").Value, &content) != nil || len(content) == 0 {
		return nil
	}
	return jsontext.Value(content[0].Text)
}

// Unwrap returns what is in a MCPlet's envelope, or the value itself if it is none.
func Unwrap(value jsontext.Value) jsontext.Value {
	members, _ := Split(value, 1)
	if inner := members.Find("result").Value; inner != nil && len(members.Without("result", "_meta")) == 0 {
		return inner
	}
	return value
}

// Text returns the reply to a tool call as one who reads only text gets it, and whether it is a failure.
func (r Reply) Text() (text string, failed bool) {
	if r.Error != nil {
		failure, _ := Split(r.Error, 1)
		return cmp.Or(failure.Text("message"), string(r.Error)), true
	}
	result, _ := r.Members()
	var blocks []jsontext.Value
	_ = json.Unmarshal(result.Find("content").Value, &blocks, jsontext.AllowInvalidUTF8(true)) // a result may have none
	var parts []string
	for _, block := range blocks {
		members, _ := Split(block, 2)
		resource := members.Find("resource").Members
		parts = append(parts, cmp.Or(members.Text("text"), resource.Text("text"),
			fmt.Sprintf("[%s]", strings.TrimSpace(members.Text("type")+" "+cmp.Or(members.Text("uri"), resource.Text("uri"), members.Text("mimeType"))))))
	}
	return cmp.Or(strings.Join(parts, "\n"), string(result.Find("structuredContent").Value)), result.Find("isError").Value.Kind() == 't'
}
