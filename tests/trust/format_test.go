package trust

import (
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/crypto/chacha20poly1305"

	"wicket/host/home"
	"wicket/migrations"
	"wicket/store"
	"wicket/tests/harness"
)

func fixtureOf(format int) string { return filepath.Join("testdata", fmt.Sprint("format-", format)) }

func latestFormat(t *testing.T) int {
	files, err := migrations.Files.ReadDir(".")
	succeed(t, err)
	return len(files)
}

func fixtureFile(t *testing.T, format int, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join(fixtureOf(format), name))
	if err != nil {
		t.Fatalf("format %d has no stored home; see docs/storage.md: %v", format, err)
	}
	return file
}

// storedHome returns a copy of a fixture. Do not serve it: its agents would go back to work, at ports that are no longer theirs.
func storedHome(t *testing.T, format int) *harness.Wicket {
	w := harness.New(t)
	succeed(t, errors.Join(os.Mkdir(w.Home, 0o700), os.WriteFile(home.Home(w.Home).Database(), fixtureFile(t, format, "wicket.db"), 0o600)))
	return w
}

// documentedKinds returns the kinds in the tables of docs/storage.md.
func documentedKinds(t *testing.T) (kinds []string) {
	page, err := os.ReadFile("../../docs/storage.md")
	succeed(t, err)
	for _, table := range regexp.MustCompile(`(?m)^\| Kind \|.*\n(\|.*\n)+`).FindAllString(string(page), -1) {
		for line := range strings.Lines(table) {
			for _, kind := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
				kinds = append(kinds, kind[1])
			}
		}
	}
	slices.Sort(kinds)
	return kinds
}

// usedKinds returns the kinds that the program's source gives to store.Load and store.NewArchive.
func usedKinds(t *testing.T) (kinds []string) {
	var source []byte
	for _, folder := range []string{"../../app", "../../host", "../../store"} {
		succeed(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				var file []byte
				file, err = os.ReadFile(path)
				source = append(source, file...)
			}
			return err
		}))
	}
	for _, use := range regexp.MustCompile(`\b(?:Load|NewArchive)\[[^ ]+\]\([\w.]+, (.+?)\)`).FindAllSubmatch(source, -1) {
		kind := string(use[1])
		if constant := regexp.MustCompile(`\b` + regexp.QuoteMeta(kind) + ` += (".+")`).FindSubmatch(source); constant != nil {
			kind = string(constant[1])
		}
		kinds = append(kinds, strings.Trim(strings.Replace(kind, `"+id`, "ID", 1), `"`))
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func fields(texts ...string) (all []byte) {
	for _, text := range texts {
		all = append(binary.BigEndian.AppendUint32(all, uint32(len(text))), text...)
	}
	return all
}

// storedValues decrypts a home's items and archive by the rules in docs/storage.md, and returns the text of each kind.
func storedValues(t *testing.T, w *harness.Wicket) map[string][]string {
	values := map[string][]string{}
	withFile(t, w, func(db *sql.DB) error {
		var text []byte
		var slot store.Slot
		succeed(t, db.QueryRow("SELECT slot FROM slots WHERE kind = 'passphrase'").Scan(&text))
		succeed(t, json.Unmarshal(text, &slot))
		key, err := slot.Open(harness.Passphrase)
		succeed(t, err)
		sealer, err := chacha20poly1305.NewX(key.Derive("seal"))
		succeed(t, err)
		shelves := map[string]string{}
		shelve := func(kind, as string) {
			mac := hmac.New(sha256.New, key.Derive("item id"))
			mac.Write(fields("archive", kind))
			shelves[string(mac.Sum(nil))] = as
		}
		for _, kind := range documentedKinds(t) {
			shelve(kind, kind)
		}
		rows, err := db.Query("SELECT '', id, sealed FROM items UNION ALL SELECT shelf, id, sealed FROM archive")
		succeed(t, err)
		defer rows.Close()
		byShelf := map[string][]string{}
		for rows.Next() {
			var shelf, id string
			succeed(t, rows.Scan(&shelf, &id, &text))
			place := map[bool]string{true: "item ", false: "archive "}[shelf == ""] + shelf + id
			plain, err := sealer.Open(nil, text[:24], text[24:], []byte(place))
			succeed(t, err)
			var value struct{ Kind, ID string }
			succeed(t, json.Unmarshal(plain, &value, json.MatchCaseInsensitiveNames(true)))
			if shelf == "" {
				values[value.Kind] = append(values[value.Kind], string(plain))
			} else if byShelf[shelf] = append(byShelf[shelf], string(plain)); shelves[shelf] == "chat" {
				shelve("chat "+value.ID, "chat ID")
			}
		}
		for shelf, texts := range byShelf {
			values[shelves[shelf]] = append(values[shelves[shelf]], texts...)
		}
		return rows.Err()
	})
	return values
}

func wantEveryKind(t *testing.T, values map[string][]string) {
	t.Helper()
	stored, documented, used := slices.Sorted(maps.Keys(values)), documentedKinds(t), usedKinds(t)
	if !slices.Equal(stored, used) || !slices.Equal(documented, used) {
		t.Errorf("the kinds differ, and a new one takes a new format with its stored home:\nstored     %q\ndocumented %q\nused       %q", stored, documented, used)
	}
}

func TestTheLatestStoredHomeHoldsEveryKind(t *testing.T) {
	t.Parallel()
	wantEveryKind(t, storedValues(t, storedHome(t, latestFormat(t))))
}
