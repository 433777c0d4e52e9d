// Package e2e tests the real binary from outside, as an owner, a client and a server meet it.
package e2e

import (
	"testing"

	"wicket/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
