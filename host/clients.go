package host

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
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
	token := "wkt_" + rand.Text()
	client := catalog.Client{Name: in.Name, TokenHash: catalog.HashToken(token), Compact: in.Compact, Forms: in.Forms, Apps: in.Apps, Created: time.Now().UTC()}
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
	if taken || slices.Contains([]string{ownerName, hostName, gate.ViewName, agent.ChatName}, strings.ToLower(name)) {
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
		if client.Kind == catalog.Chat {
			err = errors.New("chat is part of Wicket, and has no token; to limit it, take its pools away")
		}
		return change{
			name: "client remove", summary: titled("Remove client " + in.Name), writes: one(o.catalog.Clients.Delete(in.Name)),
			then: func() { o.declineAll(func(s confirm.Summary) bool { return s.Caller == in.Name }) },
		}, err
	})
}

// Pools lists the pools.
func (o Owner) Pools() []catalog.Pool { return o.catalog.Pools.All() }

// AddPool adds a pool, or sets the rate of one that exists.
func (o Owner) AddPool(pool catalog.Pool) error {
	if err := store.CheckName("a pool", pool.Name); err != nil {
		return err
	}
	if pool.Rate < 0 || pool.Rate > 1e6 {
		return errors.New("a rate is up to 1,000,000 calls a second, or 0 for no limit")
	}
	return o.apply(func() (change, error) {
		return change{
			name: "pool add", summary: titled("Set up pool "+pool.Name, "Rate", DescribeRate(pool.Rate)), factors: confirm.AnyFactor,
			writes: one(o.catalog.Pools.Put(pool.Name, pool)),
		}, nil
	})
}

// DescribeRate gives a rate in the shortest period that makes it whole, as it will have been typed.
func DescribeRate(perSecond float64) string {
	if perSecond == 0 {
		return "no limit"
	}
	for i, period := range []string{"s", "min", "h"} {
		if calls := perSecond * math.Pow(60, float64(i)); calls > 0.5 && math.Abs(calls-math.Round(calls)) < 1e-6 {
			return fmt.Sprintf("%.0f/%s", calls, period)
		}
	}
	return fmt.Sprintf("%.4g/s", perSecond)
}

// RemovePool removes a pool, also from its clients. Its tools are no longer routed.
func (o Owner) RemovePool(in Named) error {
	return o.apply(func() (change, error) {
		_, err := find(o.catalog.Pools, "pool", in.Name)
		c := change{name: "pool remove", summary: titled("Remove pool " + in.Name), writes: one(o.catalog.Pools.Delete(in.Name))}
		for _, client := range o.catalog.Clients.All() {
			if i := slices.Index(client.Pools, in.Name); i >= 0 {
				client.Pools = slices.Delete(slices.Clone(client.Pools), i, i+1)
				c.writes = append(c.writes, o.catalog.Clients.Put(client.Name, client))
			}
		}
		return c, err
	})
}
