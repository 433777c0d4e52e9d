// Package agent is the loop between a language model and the gate. The owner's chats run on it, and so do the
// agents of MCPlet's Agent profile, with their Director and their A2A endpoint.
//
// A model is only ever a caller. It is shown the tools that its caller's pools reach, each call
// takes the gate's one path, and no tool of the loop's own confirms or changes anything.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"wicket/host/confirm"
	"wicket/host/redact"
	"wicket/host/remote"
	"wicket/host/wire"
	"wicket/store"
)

// A Model is a model at an endpoint that speaks OpenAI's chat completions.
type Model struct {
	Name     string `json:"name"`
	URL      string `json:"url"`      // such as http://127.0.0.1:8080/v1
	ID       string `json:"id"`       // the endpoint's name for it
	Key      string `json:"key"`      // an entry
	Context  int    `json:"context"`  // tokens
	Patience int    `json:"patience"` // seconds of silence
}

// Complete checks a model, and fills in what was left out.
func (m Model) Complete() (Model, error) {
	m.URL = strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(m.URL), "/"), "/chat/completions")
	m.Context, m.Patience = cmp.Or(m.Context, 16384), cmp.Or(m.Patience, 120)
	address, err := url.Parse(m.URL)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		return m, errors.New("the URL must look like http://127.0.0.1:8080/v1")
	case address.User != nil || address.RawQuery != "":
		return m, errors.New("the URL may have no user or query; keep a key in the vault, and name its entry")
	case m.Key != "" && address.Scheme == "http" && !remote.IsLoopback(address):
		return m, errors.New("a key would cross the network in the clear; use an https URL")
	case m.Context < 1024 || m.Context > 10_000_000:
		return m, errors.New("the context is from 1,024 to 10,000,000 tokens")
	case m.Patience < 1 || m.Patience > 3600:
		return m, errors.New("the patience is from 1 to 3,600 seconds")
	}
	if address.Path == "" {
		m.URL += "/v1"
	}
	return m, store.CheckName("a model", m.Name)
}

// An Endpoint is a model that is ready to be asked.
type Endpoint struct {
	Model
	client  *openai.Client
	secrets *redact.Matcher // its key
}

// Reach returns the way to a model. It follows no redirect, so the key goes only to the model's own URL.
func Reach(m Model, key string, transport http.RoundTripper) *Endpoint {
	key = strings.TrimSpace(key)
	config := openai.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = m.URL, bounded{transport}
	config.EmptyMessagesLimit = wire.MaxSize // some servers send a comment each second while they think
	e := &Endpoint{Model: m, client: openai.NewClientWithConfig(config), secrets: redact.NewMatcher(nil)}
	if key != "" {
		e.secrets = redact.NewMatcher([]redact.Secret{{Entry: m.Key, Value: key}})
	}
	return e
}

type bounded struct{ http.RoundTripper }

func (b bounded) Do(request *http.Request) (*http.Response, error) {
	response, err := b.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 3 { // which the client would read as an answer
		response.Body.Close()
		return nil, fmt.Errorf("it redirects to %q, and Wicket follows no redirect; check the model's URL", response.Header.Get("Location"))
	}
	response.Body = http.MaxBytesReader(nil, response.Body, wire.MaxSize)
	return response, nil
}

// List returns the ids of the endpoint's models.
func (e *Endpoint) List(ctx context.Context) (ids []string, err error) {
	list, err := e.client.ListModels(ctx)
	for _, model := range list.Models {
		ids = append(ids, model.ID)
	}
	return ids, e.explain(ctx, err)
}

// explain words a failure for the owner. What the endpoint said may repeat its key.
func (e *Endpoint) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	status, said := 0, err.Error()
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		status, said = refusal.HTTPStatusCode, refusal.Message
	} else if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		status, said = refusal.HTTPStatusCode, cmp.Or(string(refusal.Body), refusal.HTTPStatus)
	}
	said = confirm.Visible(fmt.Sprintf("%.300s", redact.Text([]byte(said), e.secrets)))
	switch failure, network := errors.AsType[*net.OpError](err); {
	case network && failure.Op != "read":
		return fmt.Errorf("cannot reach model %s at %s (%s); check that its server is running", e.Name, e.URL, said)
	case network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("model %s broke off its answer; try again", e.Name)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("model %s refused the key (%s); check its entry in the vault", e.Name, said)
	case status != 0:
		return fmt.Errorf("model %s answered HTTP %d: %s", e.Name, status, said)
	}
	return fmt.Errorf("model %s failed: %s", e.Name, said)
}
