package host

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"

	"github.com/natefinch/atomic"
	"golang.org/x/sync/errgroup"

	"wicket/host/catalog"
	"wicket/host/clientfile"
	"wicket/host/confirm"
	"wicket/host/importer"
	"wicket/host/program"
)

// An installation is how an app's config files point at Wicket, and how they were before.
type installation struct {
	Token string  `json:"token"` // kept for the entries that move later
	Moved []moved `json:"moved"`
}

// moved is one entry that runs `wicket connect`.
type moved struct {
	Path      string             `json:"path"`
	Project   string             `json:"project"` // of the file
	At        []string           `json:"at"`
	Server    string             `json:"server"`   // empty for the entry that offers all of them
	Original  []string           `json:"original"` // holds the old secrets, which is why no file has a copy
	Templates importer.Templates `json:"templates"`
}

// An Install names the app whose config is to point at Wicket, or no longer.
type Install struct {
	App      string   `json:"app"`
	Terminal Terminal `json:"terminal"`
}

// Installed is what an install does, or would do.
type Installed struct {
	Files []InstalledFile `json:"files"`
	Notes []string        `json:"notes"`
}

// An InstalledFile is one config file's part in an install.
type InstalledFile struct {
	Path  string `json:"path"`
	Moves []Move `json:"moves"`
	Stays []Stay `json:"stays"`
}

// A Move is an entry that goes through Wicket from now on.
type Move struct {
	Entry  string `json:"entry"`
	Server string `json:"server"` // empty where it offers all servers
}

// A Stay is an entry that is left as it is.
type Stay struct {
	Entry  string `json:"entry"`
	Server string `json:"server"` // if it has been imported
	Reason string `json:"reason"`
}

// PreviewInstall says what [Owner.Install] would do. It starts only servers that have been reviewed.
func (o Owner) PreviewInstall(in Install) (Installed, error) {
	i, err := o.installer(in)
	if err != nil {
		return Installed{}, err
	}
	hoped, err := i.plan(nil)
	if err != nil {
		return Installed{}, err
	}
	plan, err := i.plan(o.connect(hoped.servers))
	if err != nil {
		return Installed{}, err
	}
	_, err = plan.edit()
	return plan.result, err
}

// Install imports an app's servers, and points the entries of those that are reviewed, and connect, at Wicket.
func (o Owner) Install(in Install) (Installed, error) {
	i, err := o.installer(in)
	if err != nil {
		return Installed{}, err
	}
	agreed, err := i.plan(nil)
	if err != nil {
		return Installed{}, err
	}
	if len(agreed.writes) == 0 {
		return agreed.result, nil
	}
	// The factor comes first, so that servers are not started again for each try at it.
	factor, err := o.proveFor(agreed.summary, confirm.AnyFactor)
	if err != nil {
		return Installed{}, err
	}
	failed := o.connect(agreed.servers)

	o.changing.Lock()
	defer o.changing.Unlock()
	if now, err := i.plan(nil); err != nil || !reflect.DeepEqual(now.summary, agreed.summary) {
		return Installed{}, cmp.Or(err, errMeanwhile)
	}
	plan, err := i.plan(failed)
	if err != nil {
		return Installed{}, err
	}
	return i.carryOut(plan, factor)
}

// carryOut stores the originals before it touches a file. If a write then fails, another install finishes the job.
func (i installer) carryOut(plan *installPlan, factor confirm.Factor) (Installed, error) {
	files, err := plan.edit()
	if err != nil || len(plan.writes) == 0 {
		return plan.result, err
	}
	if err := i.commit(i.record(plan.change, factor), plan.writes...); err != nil {
		return Installed{}, err
	}
	if plan.needsTokenFile {
		if err := os.MkdirAll(filepath.Dir(i.tokenFile()), 0o700); err != nil {
			return Installed{}, err
		}
		if err := atomic.WriteFile(i.tokenFile(), strings.NewReader(plan.Token+"\n")); err != nil {
			return Installed{}, err
		}
	}
	var errs []error
	for _, file := range files {
		errs = append(errs, file.Save())
	}
	return plan.result, errors.Join(errs...)
}

// connect starts each server, and returns why those that failed did.
func (o Owner) connect(servers []string) map[string]string {
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(8)
	failed := map[string]string{}
	for _, name := range servers {
		group.Go(func() error {
			if _, err := o.Inspect(Inspection{Name: name}); err != nil {
				mu.Lock()
				defer mu.Unlock()
				failed[name] = fmt.Sprintf("it did not connect: %v", err)
			}
			return nil
		})
	}
	_ = group.Wait() // each has noted its own error
	return failed
}

// An installer is one request about one app.
type installer struct {
	mover
	app     clientfile.App
	program string
}

func (o Owner) installer(in Install) (installer, error) {
	app, err := clientfile.AppByID(in.App)
	if err != nil {
		return installer{}, err
	}
	path, err := program.Path()
	return installer{o.mover(in.Terminal), app, path}, err
}

func (i installer) tokenFile() string { return filepath.Join(string(i.host.Home), "tokens", i.app.ID) }

// ownsClient reports whether the client that is named after the app is the one that an install made.
func (i installer) ownsClient(installed installation) bool {
	client, ok := i.catalog.Clients.Get(i.app.ID)
	return ok && client.TokenHash == catalog.HashToken(installed.Token)
}
