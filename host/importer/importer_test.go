package importer_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"wicket/host/clientfile"
	"wicket/host/entries"
	"wicket/host/importer"
	"wicket/host/upstream"
)

const key = "Zq8vK2mXw4Lr7Tb9Nc1Hd6Fy3Gs5Jp0A"

// A vault keeps what batches have imported.
type vault struct {
	t            *testing.T
	known        importer.Known
	env, answers map[string]string
	project      string
	guarded      bool
}

func (v *vault) add(snippet string) (*importer.Batch, []importer.Outcome) {
	v.t.Helper()
	file, err := clientfile.Snippet(strings.ReplaceAll(snippet, "§", key))
	if err != nil {
		v.t.Fatal(err)
	}
	v.known.CheckServer = func(upstream.Server) error { return nil }
	v.known.CheckEntry = func(_, value string) error { return map[string]error{"": os.ErrInvalid}[value] }
	batch := importer.NewBatch(v.known, importer.Surroundings{Home: "/home/ana", Getenv: func(name string) string { return v.env[name] }, Answers: v.answers})
	var outcomes []importer.Outcome
	for _, entry := range file.Entries {
		entry.Project = cmp.Or(entry.Project, v.project)
		outcomes = append(outcomes, batch.Add(file, entry, v.guarded))
	}
	v.known.Servers, v.known.Origins = append(v.known.Servers, batch.Servers...), append(v.known.Origins, batch.Origins...)
	for name, value := range batch.Values {
		v.known.Entries = append(v.known.Entries, entries.New(name, value))
	}
	return batch, outcomes
}

var reference = regexp.MustCompile(`\$\{secret:([^}]*)\}`)

// show imports one entry and writes the server on a line, with «value» for what is in the vault and «» for what is missing.
func (v *vault) show(members string) string {
	v.t.Helper()
	batch, outcomes := v.add(`"s": {` + members + `}`)
	s := outcomes[0].Server
	parts := append([]string{s.URL, outcomes[0].Reason}, s.Args...)
	pairs := map[string]string{}
	maps.Copy(pairs, s.Env)
	maps.Copy(pairs, s.Headers)
	for name, entry := range s.Secrets {
		pairs[name] = "${secret:" + entry + "}"
	}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		parts = append(parts, name+"="+pairs[name])
	}
	line := strings.Join(slices.DeleteFunc(append(parts, s.PassEnv...), func(part string) bool { return part == "" }), " ")
	return strings.ReplaceAll(reference.ReplaceAllStringFunc(line, func(match string) string {
		return "«" + batch.Values[reference.FindStringSubmatch(match)[1]] + "»"
	}), key, "§")
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestSecretsInVariables(t *testing.T) {
	for _, want := range []string{
		"GITHUB_TOKEN=«x»", "apiKey=«abc»", "PGPASSWORD=«1234»", "DB_PASS=«/usr/x»", "AWS_SECRET_ACCESS_KEY=«/K7MDENG/bPxRfi»", "AUTH_HEADER=«Bearer a»", "BRAVE=«§»", "X=«ghp_§»",
		"X=«§==»", "SENTRY_DSN=https://«§»@o1.ingest.test/2", "DATABASE_URL=postgres://ana:«p@ss/w#d»@db:5432/app?sslmode=require", "R=redis://:«pw»@localhost",
		"DSN=ana:«pw»@tcp(db)/app", "CONN=Server=db;User Id=ana;Password=«a &b»;Encrypt=true", "CONN=host=db password=«pw» user=ana",
		"HOOK_URL=https://hooks.test/services/T01/«§»", `HEADERS={"Authorization": "Bearer «abc»", "Version": "2022"}`, "X=«-----BEGIN PRIVATE KEY-----\nabc»",
		"API_KEY=«pa$WORD<ab>x»", "DB=postgres://ana:«it's»@db/app", "HTTPS_PROXY=ana:«pw»@proxy:8080", "ORACLE=scott/«tiger»@db:1521/app", "IMAGE=node:20@sha256:12ab",

		"LOG_LEVEL=debug", "AWS_REGION=eu-west-1", "TEAM_ID=§", "TENANT=5f0e8c1a-7b3d-4e9f-a2c6-1d8b4f7e0a35", "GOOGLE_APPLICATION_CREDENTIALS=/home/ana/key.json",
		`SSH_KEY=C:\keys\id`, "TOKEN_FILE=token", "MAX_TOKENS=409600", "USE_AUTH=yes", "AUTH=none", "JIRA_PROJECT_KEY=OPS", "API_KEY=", "DATA=/tmp/§/x", "PYTHONPATH=src",
		"AUTH_URL=https://a.test:8443/u/@ana", "ENGINE=claude-3-5-sonnet-20241022", "FROM=Ana <ana@a.test>", "NODE_OPTIONS=--max-old-space-size=4096", "TOKENIZER=cl100k_base",
	} {
		name, value, _ := strings.Cut(unmark.Replace(want), "=")
		if got := (&vault{t: t}).show(`"command": "x", "env": {"` + name + `": ` + strconv.Quote(value) + `}`); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSecretsInArguments(t *testing.T) {
	for _, want := range [][]string{
		{"--token", "«abc»", "--port", "80"}, {"--api-key=«abc»"}, {"--key=«§»"}, {"-e", "API_TOKEN=«§»", "-e", "REGION=eu", "image"}, {"--env=API_TOKEN=«abc»"},
		{"--header", "Authorization: Bearer «abc»"}, {"--header", "X-API-Key:«abc»"}, {"--headers", "X-Api-Key", "«abc»"}, {"mongodb+srv://ana:«pw»@db.test/app"}, {"«§»"}, {"-k", "«§»"},
		{"--config", `{"apiKey":"«abc»","dir":"/a"}`}, {"https://a.test/mcp?profile=work&api_key=«abc»&x=1"}, {"--password", "«a b;c»"}, {"--password=«a b;c»"},
		{"--header", "Cookie: «sid=abc; x=y»"}, {"-e", "DB_PASSWORD=«a;b»"}, {"-e", "CONN=Server=db;Password=«pw»;Encrypt=true"},
		{"sh", "-c", "API_KEY=«abc» run --token '«a b»' -H 'X-Api-Key: «k»' $1"},
		{"--user", "ana:«a b»"}, {"--user=ana@a.test:«pw»"}, {"-uana:«pw»"}, {"-u", "root", "-p«a b»", "app"}, {"-uroot", "-h", "db", "-p", "«pw»", "-P", "3306"},
		{"--username=ana", "-v", "-p«pw»"}, {"sh", "-c", "mysql -uroot -p'«a b»' app; curl -u 'ana:«pw»' a.test"},

		{"-y", "@scope/server@1.2.3", "/home/ana/§"}, {"--project-id", "§"}, {"--project-id=§"}, {"--no-auth", "serve"}, {"--token-file", "t"}, {"--auth", "--verbose"}, {"run", "./..."},
		{"git+https://a.test/r/§"}, {"ghcr.io/a/b:§"}, {"image@sha256:§"}, {"sk-learn-model-context-server"},
		{"run", "-u", "1000:1000", "-p", "80:80"}, {"--user", "node:node"}, {"-u", "ana", "-p", "5432", "-p127.0.0.1:80:80"}, {"-u", "server.py", "-p", "work"}, {"-u", "https://a.test"},
		{"-p", "@scope/server", "run", "-u", "ana"}, {"-user", "ana", "-port", "80", "-pretty"}, {"-url", "x", "-path", "y"}, {"-u", "-m", "server", "-p", "work"}, {"-u", "ana", "-p", "/srv/a"},
	} {
		var quoted []string
		for _, arg := range want {
			quoted = append(quoted, strconv.Quote(unmark.Replace(arg)))
		}
		if got := (&vault{t: t}).show(`"command": "x", "args": [` + strings.Join(quoted, ",") + `]`); got != strings.Join(want, " ") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRemoteServersAndPlaceholders(t *testing.T) {
	env := map[string]string{"TOKEN": "t0k", "PLAIN": "p", "DB": "postgres://a:pw@db", "SSH_AUTH_SOCK": "/run/s", "SLY": "${secret:other}"}
	for members, want := range map[string]string{
		`"url": "https://ana:pw@a.test/s/§/mcp?token=abc"`:                                                                         "https://ana:«pw»@a.test/s/«§»/mcp?token=«abc»",
		`"url": "https://a.test/5f0e8c1a-7b3d-4e9f-a2c6-1d8b4f7e0a35"`:                                                             "https://a.test/«5f0e8c1a-7b3d-4e9f-a2c6-1d8b4f7e0a35»",
		`"url": "https://a.test", "headers": {"Authorization": "Bearer abc", "X-Team": "7"}`:                                       "https://a.test Authorization=«Bearer abc» X-Team=7",
		`"url": "https://a.test", "bearer_token_env_var": "TOKEN"`:                                                                 "https://a.test Authorization=«Bearer t0k»",
		`"url": "https://a.test", "headers": {"Authorization": "Bearer <YOUR TOKEN>"}`:                                             "https://a.test Authorization=Bearer «»",
		`"url": "https://a.test/?key=a%2Fb+c=="`:                                                                                   "https://a.test/?key=«a/b+c==»",
		`"command": "npx -y server --token abc"`:                                                                                   "-y server --token «abc»",
		`"command": "x", "env": {"A": "${env:TOKEN}", "B": "$PLAIN", "C": "${DB}"}`:                                                "A=«t0k» B=p C=postgres://a:«pw»@db",
		`"command": "x", "env": {"A": "${NONE:-d}", "API_KEY": "${PLAIN}", "C": "${NONE:-}"}`:                                      "A=d API_KEY=«p» C=",
		`"command": "x", "env": {"A": "${input:id}", "B": "$NONE", "C": "${config:a.b}"}`:                                          "A=«» B=«» C=«»",
		`"command": "x", "env": {"A": "${secret:other}", "B": "$SLY"}`:                                                             "A=«» B=«${secret:other}»",
		`"command": "x", "env": {"A": "your-api-key-here", "B": "ghp_xxxxxxxx", "C": "sk-...", "D": "<token>", "E": "REPLACE_ME"}`: "A=«» B=«» C=«» D=«» E=«»",
		`"command": "x", "args": ["$${NONE:-}{secret:other}"]`:                                                                     "it names an entry of the vault, which a config may not; add it with `wicket server add`",
		`"command": "x", "args": ["${workspaceFolder}/a", "${userHome}", "/path/to/dir"]`:                                          "./a /home/ana «»",
		`"command": "x", "args": ["--header", "Authorization:${AUTH}"], "env": {"AUTH": "Bearer abc"}`:                             "--header Authorization:${AUTH} AUTH=«Bearer abc»",
		`"command": "sh", "args": ["-c", "for FILE in *; do x $FILE --token $TOKEN; done"]`:                                        "-c for FILE in *; do x $FILE --token $TOKEN; done TOKEN=«t0k» FILE",
		`"command": "docker", "args": ["run", "-e", "TOKEN", "image"]`:                                                             "run -e TOKEN image TOKEN=«t0k»",
		`"command": "x", "env_vars": ["TOKEN", "PLAIN", "API_KEY", "SSH_AUTH_SOCK", "NONE"]`:                                       "API_KEY=«» PLAIN=p TOKEN=«t0k» SSH_AUTH_SOCK NONE",
	} {
		if got := (&vault{t: t, env: env}).show(members); got != want {
			t.Errorf("%s:\n got %s\nwant %s", members, got, want)
		}
	}
}

func TestAProjectsServerRunsInItAndReadsItsEnvFile(t *testing.T) {
	v := &vault{t: t, project: t.TempDir()}
	if err := os.WriteFile(filepath.Join(v.project, ".env"), []byte("API_KEY=abc\nMODE=file\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := v.show(`"command": "x", "cwd": "sub", "envFile": "${workspaceFolder}/.env", "env": {"MODE": "entry"}`); got != "API_KEY=«abc» MODE=entry" {
		t.Errorf("got %s", got)
	}
	if s := v.known.Servers[0]; s.Project != v.project || s.Cwd != filepath.Join(v.project, "sub") {
		t.Errorf("got %+v", s)
	}
}

func TestEqualServersAndSecretsBecomeOneAndNamesStayApart(t *testing.T) {
	v := &vault{t: t}
	const servers = `"github": {"command": "x", "env": {"GITHUB_TOKEN": "§"}}, "gh": {"command": "x", "env": {"GITHUB_TOKEN": "§"}},
		"GitHub": {"command": "y", "args": ["§"]}, "@my/a.b__c_": {"command": "1"}, "1password": {"command": "2"}, "日本": {"command": "3"},
		"a-name-that-is-far-too-long-for-it": {"command": "4"}, "a-name-that-is-far-too-long-for-it-too": {"command": "5"}`
	batch, outcomes := v.add(servers)
	var names []string
	for _, outcome := range outcomes {
		names = append(names, outcome.Server.Name)
	}
	want := []string{"github", "github", "GitHub-2", "my-a-b-c", "server-1password", "server", "a-name-that-is-far-too-long-for", "a-name-that-is-far-too-long-fo-2"}
	if !slices.Equal(names, want) || !reflect.DeepEqual(batch.Values, map[string]string{"github-token": key}) {
		t.Errorf("got %q and %q", names, batch.Values)
	}
	v.known.Entries[0] = entries.New("github-token", "rotated")
	if again, outcomes := v.add(servers); len(again.Servers)+len(again.Values)+len(again.Origins) > 0 {
		t.Errorf("importing again gave %+v", again)
	} else if got := outcomes[0].Templates.Fill(func(string) (string, bool) { return "new", true }); got["env/GITHUB_TOKEN"] != "new" {
		t.Errorf("the entry would be put back with %q", got)
	}
}

func TestAMissingValueIsAskedForUntilItIsGiven(t *testing.T) {
	v := &vault{t: t, known: importer.Known{Entries: []entries.Entry{entries.New("a-pat", "another's")}}}
	const file = `{"inputs": [{"id": "pat", "description": "Your PAT", "password": true}],
		"servers": {"a": {"command": "a", "env": {"A": "${input:pat}"}}, "b": {"command": "b", "env": {"B": "${input:pat}"}}}}`
	batch, outcomes := v.add(file)
	if q := batch.Questions; len(q) != 1 || q[0].Prompt != "Your PAT" || !q[0].Secret || !slices.Equal(outcomes[1].Missing, []string{"a-pat-2"}) {
		t.Fatalf("got %+v and %+v", q, outcomes)
	}
	v.answers = map[string]string{batch.Questions[0].ID: "given\n"}
	batch, outcomes = v.add(file)
	if len(batch.Servers)+len(batch.Questions)+len(outcomes[1].Missing) > 0 || batch.Values["a-pat-2"] != "given" {
		t.Errorf("got %+v", batch)
	}
}

func TestGuardedTextLearnsNothing(t *testing.T) {
	v := &vault{t: t, env: map[string]string{"PRIVATE": "diary"}}
	const entry = `"db": {"command": "x", "env": {"PASSWORD": "hunter2"}}`
	v.add(entry)
	v.guarded = true
	if _, outcomes := v.add(entry); outcomes[0].State != importer.New || outcomes[0].Server.Secrets["PASSWORD"] == "db-password" {
		t.Errorf("a right guess gave %+v", outcomes[0])
	}
	if got := v.show(`"command": "x", "args": ["$PRIVATE"]`); got != "«»" {
		t.Errorf("got %s", got)
	}
	if got := v.show(`"command": "x", "envFile": "/a/.env"`); !strings.Contains(got, "cannot name an envFile") {
		t.Errorf("got %s", got)
	}
}
