package schema

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// The value that is validated is the one that another decoder reads.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"a":[1.10,-0,1e999,{}],"\u0062":{"c":null,"d":"\ud83d\ude00"},"e":[true,[]]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := decode(data)
		if err != nil || !jsontext.Value(data).IsValid() {
			return
		}
		var want any
		other := json.NewDecoder(bytes.NewReader(data))
		other.UseNumber()
		if other.Decode(&want) == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v, want %#v", got, want)
		}
	})
}
