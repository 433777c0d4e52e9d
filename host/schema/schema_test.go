package schema

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`
	for _, c := range []struct{ schema, value, want string }{
		{`{"required":["path"]}`, `{"Path":"x"}`, "missing property 'path'"},
		{`{"properties":{"n":{"type":"integer"}}}`, `{"n":"5"}`, "at '/n': got string, want integer"},
		{`{"maximum":9007199254740992}`, `9007199254740993`, "maximum"},
		{`{"maximum":9007199254740993}`, `9007199254740993`, ""},
		{`{"maximum":1}`, `1e999999999`, "exponent"},
		{`{"pattern":"^(?!\\.)[a-z.]+$"}`, `"a.b"`, ""},
		{`{"pattern":"^(?!\\.)[a-z.]+$"}`, `".ab"`, "does not match"},
		{`{"pattern":"^(?=a)(a+)+$"}`, `"` + strings.Repeat("a", 60) + `!"`, "does not match"},
		{`{` + draft7 + `"format":"uri"}`, `"not a uri"`, ""},
		{`{` + draft7 + `"items":[{"type":"string"}]}`, `[1]`, "want string"},
		{`{"$defs":{"a":{"type":"null"}},"items":{"$ref":"#/$defs/a"}}`, `[null,true,[],{}]`, "got boolean"},
	} {
		compiled, err := Compile([]byte(c.schema))
		if err != nil {
			t.Fatalf("%s: %v", c.schema, err)
		}
		err = compiled.Check([]byte(c.value))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s against %s: got %v, want %q", c.value, c.schema, err, c.want)
		}
	}
}

func TestCheckDiscreetlyQuotesNothingOfTheValue(t *testing.T) {
	compiled, _ := Compile([]byte(`{"additionalProperties":{"pattern":"^x$"}}`))
	err := compiled.CheckDiscreetly([]byte(`{"secret key":"secret value"}`))
	if err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), "/additionalProperties/pattern") {
		t.Errorf("got %v", err)
	}
}

func TestASchemaReadsNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(path, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Compile([]byte(`{"$ref":"file://` + filepath.ToSlash(path) + `"}`))
	if err == nil || !strings.Contains(err.Error(), "fetches no schemas") {
		t.Errorf("got %v", err)
	}
}

func TestAnInvalidSchemaNamesItsFault(t *testing.T) {
	if _, err := Compile([]byte(`{"properties":{"a":{"type":"text"}}}`)); err == nil || !strings.Contains(err.Error(), "/properties/a/type") {
		t.Errorf("got %v", err)
	}
}
