package api

import (
	"context"
	"errors"
	"strings"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/host/program"
	"wicket/store"
)

// A Status is the host's, and whether it is the demo.
type Status struct {
	host.Status
	Demo bool `json:"demo"`
}

func (c call) status(none) (Status, error) { return Status{c.Host.Status(), c.Demo != nil}, nil }

// Credentials are the input of the operations that open the vault.
type Credentials struct {
	Code        string `json:"code"`
	Passphrase  string `json:"passphrase"`
	RecoveryKey string `json:"recovery_key"`
	PIN         string `json:"pin"`
}

// An Opened vault gives a session, and whatever secret was made on the way.
type Opened struct {
	Token       string `json:"token"`
	RecoveryKey string `json:"recovery_key,omitempty"`
	Passphrase  string `json:"passphrase,omitempty"`
}

func (c call) open(opened Opened, err error) (Opened, error) {
	if err == nil {
		opened.Token, err = c.signIn()
	}
	return opened, err
}

func (c call) checkCode(code string) error {
	if !equal(strings.ToLower(strings.TrimSpace(code)), c.SetupCode) {
		return errors.New("that is not the setup code; run `wicket` again to open this page with it, or run `wicket init`")
	}
	return nil
}

func (c call) setup(in Credentials) (Opened, error) {
	if err := c.checkCode(in.Code); err != nil {
		return Opened{}, err
	}
	recoveryKey, err := c.Host.Init(in.Passphrase)
	return c.open(Opened{RecoveryKey: recoveryKey}, err)
}

const maxGuesses = 4

// queued bounds the line for Argon2, which runs one at a time, and which anyone can join.
func queued(check func(call, Credentials) (Opened, error)) func(call, Credentials) (Opened, error) {
	return func(c call, in Credentials) (Opened, error) {
		defer c.guesses.Add(-1)
		if c.guesses.Add(1) > maxGuesses {
			return Opened{}, errors.New("too many attempts to unlock are waiting; try again in a moment, or run `wicket unlock`")
		}
		return check(c, in)
	}
}

// unlock is the only way to a session. The PIN is not one, so that nobody without a session can guess at it.
func (c call) unlock(in Credentials) (Opened, error) {
	return c.open(Opened{}, c.Host.UnlockWith(in.Passphrase))
}

func (c call) recover(in Credentials) (Opened, error) {
	recoveryKey, err := c.Host.Recover(in.RecoveryKey, in.Passphrase)
	if err == nil {
		c.signOutOthers()
	}
	return c.open(Opened{RecoveryKey: recoveryKey}, err)
}

func (c call) setPassphrase(in host.NewPassphrase) (any, error) {
	err := c.owner.SetPassphrase(in)
	if err == nil {
		c.signOutOthers()
	}
	return nil, err
}

func (c call) unlockByKey(key store.Key) (any, error) { return nil, c.Host.Unlock(key) }

func (c call) lock(none) (any, error) { return nil, c.Host.LockNow() }

// Shown says whether the host has brought its window back and, if not, which page to open.
type Shown struct {
	Window bool   `json:"window"`
	Page   string `json:"page"`
}

func (c call) show(none) (Shown, error) { return c.Show(), nil }

func (c call) quit(none) (any, error) {
	c.Quit()
	return nil, nil
}

// A Watcher says at which front the owner follows events. If it names none, that is the window.
type Watcher struct {
	Terminal bool `json:"terminal"`
}

func (c call) events(in Watcher) (any, error) {
	front := lsfa.Window
	if in.Terminal {
		front = lsfa.Terminal
	}
	for topic := range c.owner.Watch(front) {
		c.send(Line[any]{Event: topic})
	}
	return nil, nil
}

func (c call) export(in host.Export) (host.Exported, error) {
	return c.owner.Export(in, func(text []byte) error {
		c.send(Line[any]{Text: string(text)})
		return nil
	})
}

type about struct {
	Home    string `json:"home"`
	MCPURL  string `json:"mcp_url"`
	Program string `json:"program"`
}

func (c call) about(none) (about, error) {
	path, err := program.Path()
	return about{string(c.Host.Home), c.Host.URL() + "/mcp", path}, err
}

// A Demo is the guided tour.
type Demo interface {
	// Start creates the vault with its samples, and returns the passphrase that it chose.
	Start(ctx context.Context, pin string) (passphrase string, err error)
	// Step has the sample assistant make one call.
	Step(ctx context.Context, step string) (DemoReply, error)
}

// A DemoReply is what the sample assistant got back.
type DemoReply struct {
	OK   bool   `json:"ok"`
	Code string `json:"code"`
	Text string `json:"text"`
}

var errNoDemo = errors.New("this is not the demo; run `wicket demo`")

func (c call) startDemo(in Credentials) (Opened, error) {
	if c.Demo == nil {
		return Opened{}, errNoDemo
	}
	if err := c.checkCode(in.Code); err != nil {
		return Opened{}, err
	}
	passphrase, err := c.Demo.Start(c.ctx, in.PIN)
	return c.open(Opened{Passphrase: passphrase}, err)
}

type demoStep struct {
	Step string `json:"step"`
}

func (c call) stepDemo(in demoStep) (DemoReply, error) {
	if c.Demo == nil {
		return DemoReply{}, errNoDemo
	}
	return c.Demo.Step(c.ctx, in.Step)
}
