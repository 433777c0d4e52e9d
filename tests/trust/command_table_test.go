package trust

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"wicket/app/cli"
)

// ownerCommands each need the passphrase. Each is given as a line that would work with it. In a line, HELD is a held call's id.
var ownerCommands = []string{
	"doctor", "backup copy", "repair", "import -", "call s show", "chat hello", "run --secret KEY=bank -- true", "watch", "pending", "approve HELD", "decline HELD",
	"secret set bank", "secret unset bank:user", "secret import -", "secret list", "secret info bank", "secret show bank", "secret code bank",
	"secret exempt bank", "secret delete bank", "secret restore bank", "secret purge bank",
	"server add other -- true", "server list", "server review s --accept", "server set s --sampling", "server defaults s", "server logs s",
	"server signin s", "server signout s", "server restart s", "server remove s",
	"tool list", "tool set s send --type read", "tool withdraw s send", "pool add money", "pool list", "pool remove money",
	"client install cursor", "client uninstall cursor", "client add other", "client list", "client set editor --apps", "client remove editor",
	"model add local --url http://127.0.0.1:1/v1", "model list", "model check local", "model detect --port 1", "model remove local",
	"form list", "form open HELD", "form start store_secret", "form operations", "form install input", "form uninstall other",
	"form authorize editor store_secret", "form authorizations", "form revoke HELD",
	"grant add editor s send --count 1", "grant list", "grant revoke HELD",
	"audit list", "audit show 1", "audit export", "audit verify", "audit tail", "audit checkpoint", "audit retention",
	"agent add clerk --model local --prompt File.", "agent load input", "agent export", "agent list", "agent remove clerk", "agent run clerk File.",
	"agent runs", "agent show HELD", "agent cancel HELD", "agent stop", "agent start",
	"schedule add daily --agent clerk --every 24h --prompt File. --model local", "schedule list", "schedule run daily", "schedule pause daily",
	"schedule resume daily", "schedule remove daily",
	"passkey add Laptop", "passkey list", "passkey remove HELD", "pin set", "pin remove", "totp set", "totp remove", "passphrase",
	"browser -- true", "keychain on", "keychain off", "keychain status", "proxy http://127.0.0.1:1", "roots --none",
}

// otherCommands never reach a running host as its owner. Each has what it says beside one, to someone with no passphrase.
var otherCommands = map[string]string{
	"--background":                    "", // `wicket` itself
	"status":                          "Running",
	"init":                            "already",
	"recover":                         "wicket stop",
	"restore input":                   "Wicket",
	"serve --listen 127.0.0.1:0":      "already",
	"connect":                         "",
	"ask --list":                      "operations",
	"demo server none no-such-folder": "none",
}

// exemptCommands are not run with the others.
var exemptCommands = []string{
	"lock", "stop", // any program of the owner's may do these
	"autostart on", "autostart off", "autostart status", // and write a login entry
	"unlock",                                                                                // it must trust the listener, as docs/security.md says
	"help", "completion bash", "completion zsh", "completion fish", "completion powershell", // they only print
	"demo", // it has a home of its own
}

func TestEveryCommandIsInTheTable(t *testing.T) {
	t.Parallel()
	root, lines := cli.Tree(), slices.Concat(ownerCommands, exemptCommands)
	for line := range otherCommands {
		lines = append(lines, line)
	}
	listed := map[*cobra.Command]bool{}
	for _, line := range lines {
		command, _, _ := root.Find(strings.Fields(line))
		listed[command] = true
	}
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if !listed[command] && !command.HasSubCommands() {
			t.Errorf("no table says who may run `%s`", command.CommandPath())
		}
		for _, inner := range command.Commands() {
			visit(inner)
		}
	}
	visit(root)
}
