// Package forms tests LSFA forms in the real binary, as an agent and the owner at each front meet them.
package forms

import (
	"testing"

	"wicket/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
