package e2e

import (
	"testing"

	"golang.org/x/sys/unix"

	"wicket/store"
	"wicket/tests/harness"
)

func TestWithoutARecordNoActionRunsAndNoResultLeaves(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	s.client.Call("s__look", `{}`).WantOK() // which starts the server, so that it does not inherit the limit
	var roomy unix.Rlimit
	succeed(t, unix.Prlimit(s.Host.PID(), unix.RLIMIT_FSIZE, nil, &roomy))
	succeed(t, unix.Prlimit(s.Host.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Max: roomy.Max}, nil)) // like a full disk

	harness.WantNotIn(t, s.client.Call("s__look", `{"a":"payslip"}`).WantCode("X_NOT_RECORDED", "withheld").Raw, "payslip")
	s.client.Call("s__missing", `{}`).WantCode("X_NOT_RECORDED")
	call := s.client.Go("s__send", `{}`)
	s.Approve(s.Held())
	call.Wait().WantCode("X_NOT_RECORDED", "Not run")

	succeed(t, unix.Prlimit(s.Host.PID(), unix.RLIMIT_FSIZE, &roomy, nil))
	s.client.Call("s__look", `{}`).WantOK()
	s.server.WantCalls(3)
	s.WantOutcomes(store.OK, store.OK)
	s.CLI("audit", "verify")
}
