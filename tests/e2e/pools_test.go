package e2e

import (
	"testing"

	"wicket/host"
	"wicket/tests/harness"
)

var pooledTool = harness.Tool{Name: "pooled", Meta: `{"mcpletType":"read","visibility":["model"],"pool":"files"}`}

func TestAToolWhosePoolIsMissingIsRoutedOnceThePoolExists(t *testing.T) {
	t.Parallel()
	s := newScene(t, pooledTool)
	wantSame(t, "routed with no pool", s.Tool("s", "pooled").Routed, false)

	s.AddPool("files", 0)
	s.Dial(s.AddClient("member", "files")).Call("s__pooled", `{}`).WantOK()
}

func TestPoolsAreCheckedAtEachCall(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, pooledTool)
	s.AddPool("files", 0)
	member := s.Dial(s.AddClient("member", "files"))

	s.client.WantTools("s__look")
	s.client.Call("s__pooled", `{}`).WantCode("NOT_FOUND")
	s.Dial(s.token, "s").Call("pooled", `{}`).WantCode("NOT_FOUND")
	member.WantTools("s__look", "s__pooled")
	member.Call("s__pooled", `{}`).WantOK()

	s.Do("client.set", host.Client{Name: "member"}, nil)
	member.Call("s__pooled", `{}`).WantCode("NOT_FOUND")
	s.server.WantCalls(1)
}

func TestAPoolsRateIsSharedByItsClientsAndSparesOtherTools(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, pooledTool)
	s.AddPool("files", 0.001)
	first, second := s.Dial(s.AddClient("first", "files")), s.Dial(s.AddClient("second", "files"))

	s.client.Call("s__pooled", `{}`).WantCode("NOT_FOUND") // an outsider spends none of it
	first.Call("s__pooled", `{}`).WantOK()
	first.Call("s__pooled", `{}`).WantCode("RATE_LIMITED", "files")
	second.Call("s__pooled", `{}`).WantCode("RATE_LIMITED")
	second.Call("s__look", `{}`).WantOK()
	s.server.WantCalls(2)
}
