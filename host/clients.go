package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"wicket/host/agent"
	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/gate"
	"wicket/store"
)

// A Client is a client as the owner sees it.
type Client struct {
	Kind    catalog.Kind `json:"kind"`
	Name    string       `json:"name"`
	Pools   []string     `json:"pools"`
	Compact bool         `json:"compact"`
	Forms   bool         `json:"forms"`
	Apps    bool         `json:"apps"`
	Created time.Time    `json:"created,omitzero"`
}

// Clients lists the clients.
func (o Owner) Clients() []Client {
	var clients []Client
	for _, c := range o.catalog.Clients.All() {
		clients = append(clients, Client{c.Kind, c.Name, c.Pools, c.Compact, c.Forms, c.Apps, c.Created})
	}
	return clients
}

// A Token is shown once. Only its hash is stored.
type Token struct {
	Name  string `json:"name"`
	Token string `json:"token"`
}

// AddClient adds a client and returns its token.
func (o Owner) AddClient(in Client) (Token, error) {
	if err := store.CheckName("a client", in.Name); err != nil {
		return Token{}, err
	}
	if in.Kind != "" && in.Kind != catalog.External {
		return Token{}, fmt.Errorf("a client's kind is %s, or none", catalog.External)
	}
	if in.Kind == catalog.External && (in.Compact || in.Forms || in.Apps) {
		return Token{}, errors.New("an external agent only gives tasks, and is shown no tools; give it pools alone")
	}
	token := catalog.NewToken()
	client := catalog.Client{Kind: in.Kind, Name: in.Name, TokenHash: catalog.HashToken(token), Compact: in.Compact, Forms: in.Forms, Apps: in.Apps, Created: time.Now().UTC()}
	err := o.apply(func() (change, error) {
		if err := o.checkFree(in.Name); err != nil {
			return change{}, err
		}
		c, err := o.givePools("client add", "Add client ", client, in.Pools)
		c.factors = confirm.AnyFactor
		return c, err
	})
	return Token{in.Name, token}, err
}

// checkFree checks that no caller has a name.
func (o Owner) checkFree(name string) error {
	_, taken := o.catalog.Clients.Get(name)
	if taken || slices.Contains([]string{ownerName, hostName, gate.ViewName, agent.ChatName, agent.DirectorName}, strings.ToLower(name)) {
		return fmt.Errorf("the name %q is taken; choose another", name)
	}
	return nil
}

// ClientSettings are changes to a client. What is left out stays as it is.
type ClientSettings struct {
	Name    string   `json:"name"`
	Pools   []string `json:"pools,omitzero"`
	Compact *bool    `json:"compact,omitzero"`
	Forms   *bool    `json:"forms,omitzero"`
	Apps    *bool    `json:"apps,omitzero"`
}

// SetClient changes a client. Only adding a pool or the tools for views needs a factor.
func (o Owner) SetClient(in ClientSettings) error {
	return o.apply(func() (change, error) {
		client, err := find(o.catalog.Clients, "client", in.Name)
		if err != nil {
			return change{}, err
		}
		pools := in.Pools
		if pools == nil {
			pools = client.Pools
		}
		client.Compact, client.Forms = *cmp.Or(in.Compact, &client.Compact), *cmp.Or(in.Forms, &client.Forms)
		gains := !client.Apps && *cmp.Or(in.Apps, &client.Apps)
		if client.Apps = *cmp.Or(in.Apps, &client.Apps); gains && client.Kind != "" {
			return change{}, fmt.Errorf("%s is not a program that renders views", in.Name)
		}
		c, err := o.givePools("client set", "Change client ", client, pools)
		if gains {
			c.factors = confirm.AnyFactor
		}
		return c, err
	})
}

func (o Owner) givePools(name, title string, client catalog.Client, pools []string) (change, error) {
	c := change{name: name}
	pools = slices.Compact(slices.Sorted(slices.Values(pools)))
	for _, pool := range pools {
		if _, err := find(o.catalog.Pools, "pool", pool); err != nil {
			return change{}, err
		}
		if !client.Reaches(pool) {
			c.factors = confirm.AnyFactor
		}
	}
	client.Pools = pools
	c.summary = titled(title+client.Name, "Pools", cmp.Or(strings.Join(pools, ", "), "none: only tools with no pool"))
	if client.Compact {
		c.summary.Rows = append(c.summary.Rows, confirm.Text("Is shown", "a search tool and a call tool"))
	}
	if client.Kind == catalog.External {
		c.summary.Rows = append(c.summary.Rows, confirm.Text("Is an external agent", "so it can give tasks to your agents, within its own pools"))
	}
	if client.Apps {
		c.summary.Rows = append(c.summary.Rows, confirm.Text("Renders views", "so it can call the tools that are only for them"))
	}
	if client.Forms {
		c.summary.Rows = append(c.summary.Rows, confirm.Text("Is also shown", "the tool for forms"))
	}
	c.writes = one(o.catalog.Clients.Put(client.Name, client))
	return c, nil
}

// RemoveClient revokes a client's token, ends its sessions and declines its held calls.
func (o Owner) RemoveClient(in Named) error {
	return o.apply(func() (change, error) {
		client, err := find(o.catalog.Clients, "client", in.Name)
		switch client.Kind {
		case catalog.Chat:
			err = errors.New("chat is part of Wicket, and has no token; to limit it, take its pools away")
		case catalog.Agent:
			err = fmt.Errorf("that is an agent; remove it with `wicket agent remove %s`", in.Name)
		}
		return change{
			name: "client remove", summary: titled("Remove client " + in.Name), writes: one(o.catalog.Clients.Delete(in.Name)),
			then: func() { o.declineAll(func(s confirm.Summary) bool { return s.Caller == in.Name }) },
		}, err
	})
}
