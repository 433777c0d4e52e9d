package agent

import (
	"strings"
	"testing"

	"wicket/host/wire"
)

func TestAStepIsFilledWithValuesAndNeverWithSyntax(t *testing.T) {
	from := wire.Object{
		{Name: "result", Value: []byte(`{"n":9007199254740993,"to":{"name":"a\",\"admin\":\"${arguments.id}"}}`)},
		{Name: "arguments", Value: []byte(`{"id":"x"}`)},
	}
	for template, want := range map[string]string{
		`{"a":"${result.n}","b":[1.50,null,"${arguments}"]}`: `{"a":9007199254740993,"b":[1.50,null,{"id":"x"}]}`,
		`{"a":"${arguments.id}-${result.n}"}`:                `{"a":"x-9007199254740993"}`,
		`{"a":"To ${result.to.name}"}`:                       `{"a":"To a\",\"admin\":\"${arguments.id}"}`,
		`"${arguments}"`:                                     `{"id":"x"}`,
	} {
		if got, err := (Step{Arguments: []byte(template)}).fill(from); err != nil || string(got) != want {
			t.Errorf("%s gave %s, %v", template, got, err)
		}
	}
	if _, err := (Step{Arguments: []byte(`{"a":"${result.absent} ${result.n}"}`)}).fill(from); err == nil || !strings.Contains(err.Error(), "${result.absent}") {
		t.Errorf("a missing value gave %v", err)
	}
}
