// Package cli is the wicket command.
//
// An owner command is a client of the same API as the screens: of the running host
// where there is one, and otherwise of a host that it opens for itself.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host/confirm"
	"wicket/host/home"
)

// Exit codes.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130 // as a shell reports Ctrl+C
)

// cli is one run of the command.
type cli struct {
	ctx            context.Context
	version        string
	home           home.Home
	passphraseFile string
	json           bool
	running        bool // whether the arguments have been accepted
}

// Run runs a command line and returns its exit code.
func Run(ctx context.Context, version string, args []string) int {
	c := &cli{ctx: ctx, version: version}
	root := c.root()
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		complete(root)
	}
	root.SetArgs(args)
	command, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if code, ran := errors.AsType[exitCode](err); ran {
		return int(code)
	}
	if errors.Is(err, context.Cause(ctx)) {
		fmt.Fprintln(os.Stderr, "wicket: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, red.on(os.Stderr, "wicket:"), confirm.Visible(strings.TrimSpace(err.Error())))
	if _, usage := errors.AsType[usageError](err); usage || !c.running {
		if !command.HasSubCommands() {
			fmt.Fprintln(os.Stderr, "Usage:", command.UseLine())
		}
		fmt.Fprintf(os.Stderr, "See `%s --help`.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailed
}

// Tree returns every command, to be looked through and not run.
func Tree() *cobra.Command { return new(cli).root() }

type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func (c *cli) root() *cobra.Command {
	cobra.MousetrapHelpText = "" // a double click on Windows opens the window
	cobra.EnableCommandSorting = false
	root := c.openCommand()
	root.Version, root.SilenceErrors, root.SilenceUsage = c.version, true, true
	root.SetFlagErrorFunc(explainFlag)
	var folder string
	flags := root.PersistentFlags()
	flags.StringVar(&folder, "home", "", "the data `folder` (default $WICKET_HOME, or wicket in your config folder)")
	flags.StringVar(&c.passphraseFile, "passphrase-file", "", "read the passphrase from a `file` (default $WICKET_PASSPHRASE_FILE)")
	flags.BoolVar(&c.json, "json", false, "print JSON alone")
	root.PersistentPreRunE = func(*cobra.Command, []string) (err error) {
		c.running = true
		if c.passphraseFile == "" {
			c.passphraseFile = os.Getenv("WICKET_PASSPHRASE_FILE")
		}
		if folder == "" {
			folder = os.Getenv("WICKET_HOME")
		}
		c.home, err = home.At(folder)
		return err
	}
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	section("Run", c.demoCommand(), c.initCommand(), c.serveCommand(), c.statusCommand(), c.unlockCommand(), c.lockCommand(), c.stopCommand(), c.doctorCommand(),
		c.backupCommand(), c.restoreCommand(), c.repairCommand())
	section("Set up", c.importCommand(), c.secretCommands(), c.serverCommands(), c.toolCommands(), c.poolCommands(), c.clientCommands(), c.connectCommand(),
		c.modelCommands())
	section("Call, confirm and look back", c.callCommand(), c.chatCommand(), c.runCommand(), c.watchCommand(), c.pendingCommand(), c.approveCommand(), c.declineCommand(),
		c.askCommand(), c.formCommands(), c.grantCommands(), c.auditCommands())
	section("Work while you are away", c.agentCommands(), c.scheduleCommands())
	section("Factors and settings", c.passkeyCommands(), c.pinCommands(), c.totpCommands(), c.passphraseCommand(), c.recoverCommand(), c.browserCommand(),
		c.keychainCommands(), c.autostartCommands(), c.proxyCommand(), c.rootsCommand())
	addHelp(root)
	showExamples(root)
	return root
}

// command returns a command that takes exactly so many arguments.
func command(use, short string, count int, run func(args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short,
		Args: takes(count, count),
		RunE: func(_ *cobra.Command, args []string) error { return run(args) },
	}
}

// group returns a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: use, Short: short, RunE: runGroup}
	parent.AddCommand(commands...)
	return parent
}

// runGroup makes an unknown command an error, not a page of help.
func runGroup(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return cmd.Help()
	}
	var names []string
	for _, command := range cmd.Commands() {
		names = append(names, command.Name())
	}
	return usagef("`%s` has no command %q; it has %s", cmd.CommandPath(), args[0], strings.Join(names, ", "))
}
