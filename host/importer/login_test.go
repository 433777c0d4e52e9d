package importer_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

func TestPasswordsInRealCommandLines(t *testing.T) {
	for _, want := range []string{
		"curl -su ana:«pw» a.test", "curl -u admin:«admin»", "curl -u :«1234»", `curl --user CORP\ana:«pw»`, "curl -u ana@a.test/token:«pw»",
		"/usr/bin/mysql -p«pw» -u root app", "docker exec -i db mysql -p«1234» app", "mongosh -p «pw» -u ana", "redis-cli -p 6379 -a «pw»",
		"sqlcmd -U sa -P «pw»", "sshpass -p «pw» ssh -p 22 h", "npx -p @a/b server -u ana -p «pw»", "x -u ana -password «pw»", "x --token «-upw»",

		"psql -U postgres -p 5432 app", "sudo -u app npx -y -p @scope/server x", "ssh h sudo -u app uvx -p python3.12 x", "x -u ana -port 80 -path y -profile z",
		"docker run -u root -p 8000-8010:8000-8010 -p [::1]:80:80 -p 127.0.0.1::80 image", "docker run --user 1000:docker image", "x -u db.test:8080/mcp",
		"x --username §",
	} {
		words := strings.Fields(unmark.Replace(want))
		for i, word := range words {
			words[i] = strconv.Quote(word)
		}
		got := (&vault{t: t}).show(`"command": ` + words[0] + `, "args": [` + strings.Join(words[1:], ",") + `]`)
		if _, args, _ := strings.Cut(want, " "); got != args {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPasswordsInScripts(t *testing.T) {
	for _, want := range []string{
		`mysql -u "root" -p«pw»|tee log`, `curl -u ana:«pw»; x`, `curl -u "ana:«a b»" a.test`, `ssh h "mysql -u root -p'«a b»'"`,
		`id -u ana && mkdir -p data`, `docker run -u $(id -u):$(id -g) -p 80:80 image`,
	} {
		if got := (&vault{t: t}).show(`"command": "sh", "args": ["-c", ` + strconv.Quote(unmark.Replace(want)) + `]`); got != "-c "+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPlaceholdersInALogin(t *testing.T) {
	env := map[string]string{"WHO": "ana", "N": "1000", "P": "pw"}
	for args, want := range map[string]string{
		`"-u", "${env:WHO}", "-ppw"`:      "-u ana -p«pw»",
		`"-u", "${env:WHO}:pw"`:           "-u ana:«pw»",
		`"-u", "ana", "-p", "${env:P}"`:   "-u ana -p «pw»",
		`"-u", "${N}:${N}", "-p", "${N}"`: "-u 1000:1000 -p 1000",
	} {
		if got := (&vault{t: t, env: env}).show(`"command": "x", "args": [` + args + `]`); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAServerWithEndlessSecretsIsSkipped(t *testing.T) {
	var args strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&args, `"--token=t%d",`, i)
	}
	if _, outcomes := (&vault{t: t}).add(`"s": {"command": "x", "args": [` + args.String() + `]}`); !strings.Contains(outcomes[0].Reason, "more than 1000") {
		t.Errorf("got %q", outcomes[0].Reason)
	}
}
