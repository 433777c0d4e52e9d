package views

import (
	"slices"
	"strings"
)

// Modes are the ways to show a view.
var Modes = []string{"inline", "fullscreen", "pip"}

const modelDecides = "llm-"

// Mode returns how to show a view: the first that applies of MCPlet's order (§11.2).
func Mode(tools, suggested, hosts string) string {
	fallback, open := strings.CutPrefix(tools, modelDecides)
	if !open || !slices.Contains(Modes, fallback) {
		suggested = ""
	}
	for _, mode := range []string{tools, suggested, fallback, hosts} {
		if slices.Contains(Modes, mode) {
			return mode
		}
	}
	return "fullscreen"
}
