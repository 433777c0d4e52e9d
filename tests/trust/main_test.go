// Package trust tests Wicket's promises under strain: crashes, faults of the machine, its limits, and a long run.
package trust

import (
	"testing"

	"wicket/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
