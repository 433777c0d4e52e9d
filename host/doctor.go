package host

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"golang.org/x/sync/errgroup"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/upstream"
)

// A Finding is the result of one of the doctor's checks.
type Finding struct {
	Subject string `json:"subject"` // home, host, log, factors, or "server NAME"
	OK      bool   `json:"ok"`
	Message string `json:"message"`
	Next    string `json:"next"` // what mends a fault
}

// findings collects what is found about one subject.
type findings struct {
	subject string
	list    []Finding
}

func (f *findings) fine(format string, args ...any) {
	f.list = append(f.list, Finding{f.subject, true, confirm.Visible(fmt.Sprintf(format, args...)), ""})
}

func (f *findings) fault(next, format string, args ...any) {
	f.list = append(f.list, Finding{f.subject, false, confirm.Visible(fmt.Sprintf(format, args...)), confirm.Visible(next)})
}

// failed notes an error of the host's own, which gives its next step after a semicolon.
func (f *findings) failed(err error, otherwise string) {
	message, next, found := strings.Cut(err.Error(), "; ")
	if !found {
		next = otherwise
	}
	f.fault(next, "%s", message)
}

// toRun is a next step to paste into a shell.
func toRun(words ...string) string { return "run `" + shellquote.Join(words...) + "`" }

// maxExamined bounds the servers that start at once, so that their times still mean something.
const maxExamined = 8

// Doctor checks the home, and starts each server as a review would. It mends nothing.
func (o Owner) Doctor() []Finding {
	servers := o.catalog.Servers.All()
	ofServers := make([]findings, len(servers))
	var all errgroup.Group
	all.SetLimit(maxExamined)
	for i, server := range servers {
		ofServers[i].subject = "server " + server.Name
		all.Go(func() error {
			o.examineServer(&ofServers[i], server)
			return nil
		})
	}
	_ = all.Wait()
	list := slices.Concat(o.examineHome(), o.examineHost(), o.examineLog(), o.examineFactors())
	for _, f := range ofServers {
		list = append(list, f.list...)
	}
	return list
}

func (o Owner) examineHome() []Finding {
	f, home := findings{subject: "home"}, string(o.host.Home)
	if runtime.GOOS == "windows" {
		f.fine("%s, whose access list was set to you alone when Wicket started", home)
		return f.list
	}
	// The separator makes the walk follow a home that is a link.
	err := filepath.WalkDir(home+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil && entry.Type() != fs.ModeSymlink && info.Mode().Perm()&0o077 != 0 {
			path = filepath.Clean(path)
			f.fault(toRun("chmod", "go=", path), "%s is open to other users (mode %04o)", path, info.Mode().Perm())
		}
		return nil
	})
	if err != nil {
		f.fault("check that all in the home belongs to you", "%v", err)
	}
	if f.list == nil {
		f.fine("%s is yours alone", home)
	}
	return f.list
}

func (o Owner) examineHost() []Finding {
	f := findings{subject: "host"}
	if url := o.host.URL(); url != "" {
		f.fine("running at %s", url)
	} else {
		f.fine("not running; `wicket`, `wicket serve` or a client's `wicket connect` starts it")
	}
	return f.list
}

func (o Owner) examineLog() []Finding {
	f := findings{subject: "log"}
	if count, err := o.vault.Verify(o.shelves()...); err != nil {
		f.failed(err, "keep a copy of the home as it is, and go back to a backup")
	} else {
		f.fine("the chain is whole, up to record %d", count)
	}
	return f.list
}

func (o Owner) examineFactors() []Finding {
	f := findings{subject: "factors"}
	var strict, usable []string
	for _, tool := range o.Tools() {
		if tool.Routed && tool.Policy.Strict() {
			strict = append(strict, tool.Alias)
		}
	}
	for _, factor := range o.usable(confirm.AnyFactor) {
		usable = append(usable, string(factor))
	}
	f.fine("you can confirm by %s", strings.Join(usable, ", "))
	if strict != nil && len(o.passkeys.All()) == 0 {
		f.fault(toRun("wicket", "passkey", "add", "NAME"), "only a passkey confirms %s, and none is enrolled", firstFew(strict))
	}
	if o.pin.State() == confirm.PINDisabled {
		f.fault("give the passphrase once", "the PIN is disabled after %d wrong tries", confirm.MaxMisses)
	}
	return f.list
}

func (o Owner) examineServer(f *findings, server upstream.Server) {
	if server.URL == "" {
		if err := server.Find(); err != nil {
			f.failed(err, "add the server again")
		}
	}
	for _, name := range server.References() {
		if _, err := o.entries.Resolve(name); err != nil {
			f.failed(err, "set the entry")
		}
	}
	if f.list == nil { // or else it could only fail for the same reason
		o.examineConnection(f, server)
	}
	o.examineTools(f, server.Name)
	for _, folder := range o.withheld.of(server) {
		f.fault("if you trust that folder, "+toRun("wicket", "server", "set", server.Name, "--allow", folder),
			"it holds secrets, so it was kept from %s", folder)
	}
}

func (o Owner) examineConnection(f *findings, server upstream.Server) {
	started := time.Now()
	switch err := o.survey(server); {
	case errors.Is(err, upstream.ErrSignIn):
		f.fault(toRun("wicket", "server", "signin", server.Name), "it wants you to sign in")
	case err != nil: // review, unlike `server logs`, has the log even where no host runs
		f.fault("to see what it printed, "+toRun("wicket", "server", "review", server.Name), "%v", err)
	default:
		f.fine("connects in %v", time.Since(started).Round(time.Millisecond))
	}
}

func (o Owner) examineTools(f *findings, server string) {
	review := toRun("wicket", "server", "review", server)
	var unreviewed, withheld []string
	byMissingPool := map[string][]string{}
	for _, tool := range o.catalog.Tools(server, mcplet.Defaults{}) {
		_, hasPool := o.catalog.Pools.Get(tool.Policy.Pool)
		switch {
		case tool.Routed || tool.State == catalog.Removed:
		case tool.Unreviewed():
			unreviewed = append(unreviewed, tool.Name)
		case tool.Admissible && tool.Policy.Pool != "" && !hasPool:
			byMissingPool[tool.Policy.Pool] = append(byMissingPool[tool.Policy.Pool], tool.Name)
		default:
			withheld = append(withheld, fmt.Sprintf("%s (%s)", tool.Name, tool.Reason))
		}
	}
	if unreviewed != nil {
		f.fault(review, "awaiting review: %s", firstFew(unreviewed))
	} else if !o.catalog.IsReviewed(server) {
		f.fault(review, "it has not been reviewed")
	}
	if withheld != nil {
		f.fault("update the server, or tell its author; for the whole list, "+review, "withheld: %s", firstFew(withheld))
	}
	for _, pool := range slices.Sorted(maps.Keys(byMissingPool)) {
		f.fault(toRun("wicket", "pool", "add", pool), "there is no pool %.64q, which is needed by %s", pool, firstFew(byMissingPool[pool]))
	}
}

// firstFew names the first few of a list that may have thousands.
func firstFew(names []string) string {
	const few = 5
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}
