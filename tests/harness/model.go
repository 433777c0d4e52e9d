package harness

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host"
	"wicket/host/agent"
)

// ModelID is the one model that a scripted endpoint lists.
const ModelID = "scripted-1"

// A Model is a scripted endpoint that speaks OpenAI's chat completions.
type Model struct {
	agent.Model // how to reach it
	server      *httptest.Server
	prompts     list[Prompt]
	released    chan struct{}

	mu     sync.Mutex
	answer func(Prompt) Answer
}

// A Prompt is a request that a model has had.
type Prompt struct {
	Raw      string      `json:"-"`
	Header   http.Header `json:"-"`
	Model    string      `json:"model"`
	Messages []Said      `json:"messages"`
	Tools    []struct {
		Function struct {
			Name   string         `json:"name"`
			Schema jsontext.Value `json:"parameters"`
		} `json:"function"`
	} `json:"tools"`
}

// Said is one message of a prompt.
type Said struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	CallID  string `json:"tool_call_id"`
	Calls   []struct {
		ID       string    `json:"id"`
		Function ModelCall `json:"function"`
	} `json:"tool_calls"`
}

// Last returns the last message.
func (p Prompt) Last() Said { return p.Messages[len(p.Messages)-1] }

// ToolNames returns the tools that the model was offered.
func (p Prompt) ToolNames() (names []string) {
	for _, tool := range p.Tools {
		names = append(names, tool.Function.Name)
	}
	return names
}

// A ModelCall is a tool call, whose arguments need not be JSON.
type ModelCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// An Answer is what a model does with a prompt. It takes these steps, in this order.
type Answer struct {
	Status         int // fail with this status, Body and Location
	Body, Location string

	Text      string      // stream this, a word at a time
	Stalls    bool        // wait for [Model.Release], or until the caller leaves
	Calls     []ModelCall // stream each in three fragments
	Events    []string    // send each as an event's data, as it is
	BreaksOff bool        // drop the connection
	Finish    string      // or else end for this reason; by default, the usual one
}

// Says returns an answer that is only text.
func Says(text string) Answer { return Answer{Text: text} }

// Calls returns an answer that is one tool call.
func Calls(tool, arguments string) Answer { return Answer{Calls: []ModelCall{{tool, arguments}}} }

// NewModel starts an endpoint with an empty script.
func NewModel(t testing.TB, name string) *Model {
	m := &Model{released: make(chan struct{})}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", m.complete)
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"object":"list","data":[{"id":%q}]}`, ModelID)
	})
	m.Script()
	m.server = httptest.NewServer(mux)
	m.Model = agent.Model{Name: name, URL: m.server.URL + "/v1", ID: ModelID}
	t.Cleanup(m.Close)
	return m
}

// AddModel starts an endpoint and adds it as a model. Each of the edits may first change its settings.
func (o *Owner) AddModel(name string, edits ...func(*agent.Model)) *Model {
	o.t.Helper()
	m := NewModel(o.t, name)
	for _, edit := range edits {
		edit(&m.Model)
	}
	o.Do("model.set", host.NewModel{Model: m.Model}, nil)
	return m
}

// Respond has the model answer by a function of the prompt, which is never called concurrently.
func (m *Model) Respond(answer func(Prompt) Answer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.answer = answer
}

// Script has the model give these answers in order, and fail after them.
func (m *Model) Script(answers ...Answer) {
	m.Respond(func(Prompt) (next Answer) {
		if len(answers) == 0 {
			return Answer{Status: http.StatusInternalServerError, Body: "the script has ended"}
		}
		next, answers = answers[0], answers[1:]
		return next
	})
}

// Release lets every answer that stalls go on, now and from now on.
func (m *Model) Release() { close(m.released) }

// Close takes the endpoint down.
func (m *Model) Close() {
	m.server.CloseClientConnections()
	m.server.Close()
}

// Prompts returns the requests so far.
func (m *Model) Prompts() []Prompt { return m.prompts.all() }

// Latest returns the latest request.
func (m *Model) Latest() Prompt {
	prompts := m.Prompts()
	return prompts[len(prompts)-1]
}

func (m *Model) complete(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	prompt := Prompt{Raw: string(body), Header: r.Header}
	if err := json.Unmarshal(body, &prompt); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.mu.Lock()
	m.prompts.add(prompt)
	answer := m.answer(prompt)
	m.mu.Unlock()
	if answer.Status != 0 {
		w.Header().Set("Location", answer.Location)
		http.Error(w, answer.Body, answer.Status)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(events ...string) {
		for _, data := range events {
			fmt.Fprintf(w, "data: %s\n\n", data)
			_ = http.NewResponseController(w).Flush()
		}
	}
	for word := range strings.SplitAfterSeq(answer.Text, " ") {
		send(Delta(`{"content":` + Quote(word) + `}`))
	}
	if answer.Stalls {
		select {
		case <-m.released:
		case <-r.Context().Done():
		}
	}
	send(slices.Concat(fragments(answer.Calls), answer.Events)...)
	if answer.BreaksOff {
		panic(http.ErrAbortHandler)
	}
	finish := cmp.Or(answer.Finish, map[bool]string{true: "stop", false: "tool_calls"}[answer.Calls == nil])
	send(`{"choices":[{"index":0,"delta":{},"finish_reason":"`+finish+`"}]}`, "[DONE]")
}

// Delta returns an event for [Answer.Events].
func Delta(delta string) string { return `{"choices":[{"index":0,"delta":` + delta + `}]}` }

func fragments(calls []ModelCall) (events []string) {
	for i, call := range calls {
		events = append(events, Delta(fmt.Sprintf(`{"tool_calls":[{"index":%d,"id":"call_%[1]d","type":"function","function":{"name":%s}}]}`, i, Quote(call.Name))))
		arguments := []rune(call.Arguments)
		for _, half := range [][]rune{arguments[:len(arguments)/2], arguments[len(arguments)/2:]} {
			events = append(events, Delta(fmt.Sprintf(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i, Quote(string(half)))))
		}
	}
	return events
}
