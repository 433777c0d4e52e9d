package upstream

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"wicket/host/redact"
	"wicket/host/wire"
)

// patience bounds a server's start and each listing. npx may have to download it first.
const patience = 2 * time.Minute

// launch opens the link for the first caller, greets the server and lists its tools. The link's reader runs in readers.
func (c *Conn) launch(first *Caller, readers *sync.WaitGroup) error {
	defer time.AfterFunc(patience, func() { c.end(fmt.Errorf("it did not answer within %v", patience)) }).Stop()
	link, err := c.open(first.Folder, first.Capabilities == nil)
	if err != nil {
		return err
	}
	c.link.Store(&link)
	context.AfterFunc(c.life, func() { link.Close() })
	readers.Go(func() {
		c.read(link)
		link.Close()
	})

	modern, capabilities := first.Modern && c.options.Modern(c.server.Name), first.Capabilities
	if c.server.Shared || capabilities == nil {
		modern, capabilities = false, everything
	}
	if err := c.greet(modern, capabilities); err != nil {
		if c.life.Err() != nil {
			return context.Cause(c.life)
		}
		return err
	}
	if c.modern.Load() {
		go c.listen(c.life, map[string]any{"toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true}, func(wire.Object) {})
	}
	c.tools.stale.Store(true)
	if first.Capabilities == nil && !c.server.Shared {
		return nil // a survey, which lists for itself
	}
	if _, err := c.Pin(""); err != nil {
		return err
	}
	c.awaitRoots()
	return nil
}

func (c *Conn) open(sessionFolder string, survey bool) (Link, error) {
	values, given, err := c.server.open(c.options.Entries, survey)
	if err != nil {
		return nil, err
	}
	if c.server.URL != "" {
		c.given = redact.NewMatcher(given)
		return c.options.Dial(c.life, values.target(c.server))
	}
	folder, withheld := c.server.Folder(sessionFolder)
	if withheld {
		c.options.Withheld(c.server.Name, sessionFolder)
	}
	spec := values.spec(c.server, folder)
	variables, secrets := c.options.Extra(c.server.Name)
	maps.Copy(spec.Env, variables)
	c.given = redact.NewMatcher(append(given, secrets...))
	return startProcess(spec, c.logLine)
}
