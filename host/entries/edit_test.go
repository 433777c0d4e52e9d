package entries

import (
	"fmt"
	"testing"
)

func TestAnEditThatNamesNoFieldHarmsNoOtherKind(t *testing.T) {
	entry := Entry{Name: "db"}
	for _, step := range []struct {
		edit Edit
		want string
	}{
		{Edit{Name: "user", Value: "ana", Kind: Plain}, "[{user ana false false}]"},
		{Edit{Value: "one"}, "[{value one true false} {user ana false false}]"},
		{Edit{Value: "JBSWY3DPEHPK3PXP", Kind: TOTP}, "[{value one true false} {totp JBSWY3DPEHPK3PXP true true} {user ana false false}]"},
		{Edit{Name: "totp", Remove: true}, "[{value one true false} {user ana false false}]"},
		{Edit{Value: "bea", Kind: Plain}, "[{value one true false} {user bea false false}]"},
		{Edit{Value: "two"}, "[{value two true false} {user bea false false}]"},
	} {
		var err error
		if entry, err = entry.Edited(step.edit); err != nil || fmt.Sprint(entry.Fields) != step.want {
			t.Fatalf("%+v gave %v (%v), want %s", step.edit, entry.Fields, err, step.want)
		}
	}
}
