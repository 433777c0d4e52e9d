package clientfile

import (
	"reflect"
	"testing"
	"unicode/utf8"
)

// Whatever can be read can be pointed at Wicket and put back, and then means what it did.
func FuzzPuttingBack(f *testing.F) {
	f.Add(whole, "a.json")
	f.Add(`{"servers": {"a": {/* b */ "url": "c", "x": 1, // d`+"\n"+`"type": "sse", "headers": {}, "cwd": "e", "auth": {},}}}`, "a.json")
	f.Add(tomlWhole, "a.toml")
	f.Add("[mcp_servers]\na = {command = 'b', x = 1, env = {}}\nc.url = 'd' # e\n[mcp_servers.c.http_headers]\n", "a.toml")
	f.Fuzz(func(t *testing.T, text, name string) {
		before, err := parse(Location{App: app("cursor"), Path: name}, text)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		for _, entry := range before.Entries {
			if entry.Skip != "" {
				continue
			}
			var original []string
			pointed := edited(before, func(e *Edit) { original = e.Point(entry, wicket) })
			moved, _ := pointed.Entry(entry.At)
			after, _ := edited(pointed, func(e *Edit) { e.Restore(moved, original) }).Entry(entry.At)
			if entry.fields, after.fields = nil, nil; !moved.IsWicket() || !reflect.DeepEqual(entry, after) {
				t.Errorf("%+v became %q, and then %+v", entry, pointed.text, after)
			}
		}
	})
}
