package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"wicket/host/agent"
	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/host/remote"
	"wicket/store"
)

// Models lists the models.
func (o Owner) Models() []agent.Model { return o.models.All() }

// A NewModel is a model to add or replace, with a key to store for it under the same factor.
type NewModel struct {
	agent.Model
	NewKey string `json:"new_key,omitzero"` // for the entry that Key names
}

// SetModel adds or replaces a model. It is sent whatever its callers read, so that takes a factor.
func (o Owner) SetModel(in NewModel) error {
	m, err := in.Complete()
	if err != nil {
		return err
	}
	return o.apply(func() (change, error) {
		c := change{name: "model add", factors: confirm.AnyFactor, writes: one(o.models.Put(m.Name, m))}
		c.summary = titled("Use model "+m.Name, "URL", m.URL, "Model", m.ID, "Key's entry", m.Key, "Context", strconv.Itoa(m.Context)+" tokens")
		if address, _ := url.Parse(m.URL); !remote.IsLoopback(address) {
			c.summary.Notes = []string{"Your messages and the results of tools leave this machine for that address."}
		}
		if _, exists := o.catalog.Clients.Get(agent.ChatName); !exists {
			c.writes = append(c.writes, o.catalog.Clients.Put(agent.ChatName, insider(catalog.Chat, agent.ChatName)))
		}
		if in.NewKey != "" {
			write, err := o.newEntry(m.Key, in.NewKey)
			c.writes = append(c.writes, write)
			return c, err
		}
		_, err := o.keyOf(m)
		return c, err
	})
}

// insider returns the client that a caller within the host acts as. Nobody has its token.
func insider(kind catalog.Kind, name string) catalog.Client {
	return catalog.Client{Kind: kind, Name: name, TokenHash: catalog.HashToken(rand.Text()), Forms: kind == catalog.Chat, Created: time.Now().UTC()}
}

// RemoveModel removes a model. Its chats stay, and can be given another.
func (o Owner) RemoveModel(in Named) error {
	return o.apply(func() (change, error) {
		_, err := find(o.models, "model", in.Name)
		if slices.ContainsFunc(o.fleet.Agents.All(), func(d agent.Definition) bool { return d.Model == in.Name }) ||
			slices.ContainsFunc(o.fleet.Schedules.All(), func(s agent.Schedule) bool { return s.Model == in.Name }) {
			err = errors.New("an agent or a schedule uses that model; give it another first")
		}
		return change{name: "model remove", summary: titled("Remove model " + in.Name), writes: []store.Change{o.models.Delete(in.Name)}}, err
	})
}

func (s *spell) keyOf(m agent.Model) (string, error) {
	if m.Key == "" {
		return "", nil
	}
	return s.entries.Resolve(m.Key)
}

func (s *spell) reachModel(name string) (*agent.Endpoint, error) {
	m, err := find(s.models, "model", name)
	if err != nil {
		return nil, err
	}
	key, err := s.keyOf(m)
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", name, err)
	}
	if key != "" {
		s.entries.Used("model "+name, entries.Named([]string{m.Key})...)
	}
	transport, err := s.transport(s.currentSettings())
	return agent.Reach(m, key, transport), err
}

// CheckModel asks a model's endpoint which models it has.
func (o Owner) CheckModel(in Named) ([]string, error) {
	endpoint, err := o.reachModel(in.Name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(o.ctx, 20*time.Second, errors.New("the endpoint did not answer within 20 s"))
	defer cancel()
	return endpoint.List(ctx)
}

// A LocalServer is an endpoint on this machine, and its models.
type LocalServer struct {
	Name   string   `json:"name"`
	URL    string   `json:"url"`
	Models []string `json:"models"`
}

var usualServers = []LocalServer{
	{Name: "llama.cpp", URL: "http://127.0.0.1:8080/v1"}, {Name: "Ollama", URL: "http://127.0.0.1:11434/v1"}, {Name: "LM Studio", URL: "http://127.0.0.1:1234/v1"},
}

// A Detection says where to look for a server: at a port of this machine, or else at the usual ones.
type Detection struct {
	Port uint16 `json:"port,omitzero"`
}

// DetectModels returns the local servers that answer. It sends them no key.
func (o Owner) DetectModels(in Detection) ([]LocalServer, error) {
	servers := slices.Clone(usualServers)
	if in.Port != 0 {
		servers = []LocalServer{{Name: "local", URL: fmt.Sprintf("http://127.0.0.1:%d/v1", in.Port)}}
	}
	ctx, cancel := context.WithTimeout(o.ctx, 2*time.Second)
	defer cancel()
	var all sync.WaitGroup
	for i, server := range servers {
		all.Go(func() {
			servers[i].Models, _ = agent.Reach(agent.Model{URL: server.URL}, "", &http.Transport{DisableKeepAlives: true}).List(ctx)
		})
	}
	all.Wait()
	return slices.DeleteFunc(servers, func(s LocalServer) bool { return len(s.Models) == 0 }), nil
}
