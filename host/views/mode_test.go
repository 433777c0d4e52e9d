package views

import "testing"

func TestModeFollowsMCPletsOrder(t *testing.T) {
	for _, each := range []struct{ rule, tools, suggested, hosts, want string }{
		{"the tool's concrete mode comes first", "pip", "fullscreen", "inline", "pip"},
		{"then a valid suggestion, for llm-X", "llm-pip", "fullscreen", "inline", "fullscreen"},
		{"then X", "llm-pip", "", "inline", "pip"},
		{"an invalid suggestion is none", "llm-pip", "llm-inline", "inline", "pip"},
		{"then the host's default", "", "", "inline", "inline"},
		{"a model has no say unless it is given one", "", "pip", "inline", "inline"},
		{"an unknown mode is none", "llm-huge", "pip", "inline", "inline"},
		{"then fullscreen", "huge", "", "", "fullscreen"},
	} {
		if got := Mode(each.tools, each.suggested, each.hosts); got != each.want {
			t.Errorf("%s: got %s, want %s", each.rule, got, each.want)
		}
	}
}
