package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"wicket/host"
	"wicket/host/clientfile"
)

// appCommand returns a command whose argument is an app's id.
func (c *cli) appCommand(verb, short string, run func(owner, host.Install) error) *cobra.Command {
	cmd := command(verb+" APP", short, 1, func(args []string) error {
		if _, err := clientfile.AppByID(args[0]); err != nil {
			return usageError{err}
		}
		return c.asOwner(func(o owner) error { return run(o, host.Install{App: args[0], Terminal: thisTerminal()}) })
	})
	cmd.ValidArgs = clientfile.AppIDs()
	cmd.Long = short + ".\nAPP is one of " + strings.Join(cmd.ValidArgs, ", ") + "."
	return cmd
}

func (c *cli) installCommand() *cobra.Command {
	var accept, dryRun bool
	cmd := c.appCommand("install", "Import an app's servers, and point its config at Wicket", func(o owner, in host.Install) error {
		if !dryRun {
			return o.install(in, accept)
		}
		var preview host.Installed
		if err := o.await("Checking what can move", "client.preview", in, &preview); err != nil {
			return err
		}
		o.printInstall(preview, nil)
		return o.report(preview, "Nothing was changed.%s", when(accept, " With --accept, servers that lack only a review move too, if they connect."))
	})
	cmd.Flags().BoolVar(&accept, "accept", false, "accept the tools of servers that are not reviewed yet, as suggested")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only show what would move")
	return cmd
}

func (c *cli) uninstallCommand() *cobra.Command {
	return c.appCommand("uninstall", "Put an app's config back, with the current secrets, and revoke its token", func(o owner, in host.Install) error {
		var result host.Uninstalled
		if err := o.call("client.uninstall", in, &result); err != nil {
			return err
		}
		for _, path := range result.Files {
			o.say("Put back %s, with any secrets in plain text", path)
		}
		for _, note := range result.Notes {
			o.say("Note: %s", note)
		}
		return o.report(result, "Revoked client %s. Restart the app.", in.App)
	})
}

func (o owner) install(in host.Install, accept bool) error {
	servers, err := o.importApp(in)
	if err != nil {
		return err
	}
	var failed map[string]error
	if accept || o.attended() {
		if failed, err = o.reviewAll(servers, accept); err != nil {
			return err
		}
	}
	var result host.Installed
	if o.attended() {
		if err := o.await("Checking what can move", "client.preview", in, &result); err != nil {
			return err
		}
		if o.printInstall(result, failed); countMoves(result) == 0 {
			return o.report(result, "Nothing to move.")
		}
		if err := o.agree("Edit these files?"); err != nil {
			return err
		}
	}
	previewed := countMoves(result)
	if err := o.await("Moving the servers", "client.install", in, &result); err != nil {
		return err
	}
	if !o.attended() || countMoves(result) != previewed {
		o.printInstall(result, failed)
	}
	if countMoves(result) == 0 {
		return o.report(result, "Nothing was moved.")
	}
	return o.report(result, "Moved %s to Wicket. Restart the app. To undo this: wicket client uninstall %s", plural(countMoves(result), "server"), in.App)
}

// importApp imports what an app's files hold, and returns the servers that have all their values.
func (o owner) importApp(app host.Install) (servers []string, _ error) {
	var configs []host.Config
	if err := o.call("import.find", host.Search{Terminal: app.Terminal}, &configs); err != nil {
		return nil, err
	}
	in := host.Import{Terminal: app.Terminal}
	for _, config := range configs {
		switch {
		case config.App != app.App:
		case config.Error == "":
			in.Sources = append(in.Sources, host.Source{Path: config.Path})
		case config.Project == "":
			return nil, errors.New(config.Error)
		}
	}
	var result host.Imported
	if err := o.await("Reading the configs", "import.preview", in, &result); err != nil {
		return nil, err
	}
	// A project's file may be a stranger's, so its commands are shown before any of them runs.
	if o.attended() && (countNew(result) > 0 || len(result.Questions) > 0) {
		o.printImport(result)
		if err := o.agree("Import and start these servers?"); err != nil {
			return nil, err
		}
	}
	result, err := o.applyImport(in, result)
	for _, server := range result.Servers {
		if server.Reason == "" {
			servers = append(servers, server.Name)
		}
	}
	return servers, err
}

// reviewAll starts those of the servers that have never been reviewed, and accepts their tools
// as suggested if the owner wants. It returns why those that did not connect failed.
func (o owner) reviewAll(names []string, accept bool) (failed map[string]error, err error) {
	var servers []host.ServerState
	if err := o.call("server.list", nil, &servers); err != nil {
		return nil, err
	}
	servers = slices.DeleteFunc(servers, func(s host.ServerState) bool { return s.Reviewed || !slices.Contains(names, s.Name) })
	if len(servers) == 0 {
		return nil, nil
	}
	stop := progress("Starting " + plural(len(servers), "server"))
	reviews, errs := make([]host.Review, len(servers)), make([]error, len(servers))
	var group errgroup.Group
	group.SetLimit(8)
	for i, server := range servers {
		group.Go(func() error {
			errs[i] = o.call("server.inspect", host.Inspection{Name: server.Name}, &reviews[i])
			return nil
		})
	}
	_ = group.Wait() // each has noted its own error
	stop()
	var all host.Acceptances
	failed = map[string]error{}
	for i, review := range reviews {
		if errs[i] != nil {
			failed[servers[i].Name] = errs[i]
			continue
		}
		if all.Reviews = append(all.Reviews, review.AsSuggested()); !o.json {
			o.say("The tools of %s:", review.Server)
			printReview(review, false)
		}
	}
	if len(all.Reviews) > 0 && !accept {
		accept, err = o.askYes(fmt.Sprintf("Accept the tools of %s as suggested?", plural(len(all.Reviews), "server")))
	}
	if len(all.Reviews) > 0 && accept && err == nil {
		err = o.call("server.review_all", all, nil)
	}
	return failed, err
}

func countMoves(result host.Installed) (count int) {
	for _, file := range result.Files {
		count += len(file.Moves)
	}
	return count
}

// printInstall also puts the failures of this command's own review into the result, as the host knows only that there was none.
func (c *cli) printInstall(result host.Installed, failed map[string]error) {
	for _, file := range result.Files {
		c.say("%s", file.Path)
		for _, move := range file.Moves {
			c.say("  %s: moves to `%s`", move.Entry, strings.TrimSpace("wicket connect "+move.Server))
		}
		for i, stay := range file.Stays {
			if err := failed[stay.Server]; err != nil {
				file.Stays[i].Reason = "it did not connect: " + err.Error()
			}
			reason, log, _ := strings.Cut(file.Stays[i].Reason, "\n")
			if c.say("  %s: stays (%s)", stay.Entry, reason); log != "" && !c.json {
				fmt.Println(quoted("    ", log))
			}
		}
	}
	for _, note := range result.Notes {
		c.say("Note: %s", note)
	}
}
