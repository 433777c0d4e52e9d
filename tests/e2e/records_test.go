package e2e

import (
	"fmt"
	"strings"
	"testing"

	"wicket/host"
	"wicket/store"
	"wicket/tests/harness"
)

func TestEveryCallLeavesOneRecordOfWhoWhatAndHow(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool,
		harness.Tool{Name: "fail", Meta: harness.Read, Result: `{"content":[],"isError":true}`},
		harness.Tool{Name: "reject", Meta: harness.Read, Error: `{"code":1,"message":"no"}`},
		harness.Tool{Name: "die", Meta: harness.Read, Dies: true})
	for _, tool := range []string{"look", "fail", "reject", "die", "nothing"} {
		s.client.Call("s__"+tool, `{}`)
	}
	for _, answer := range []func(host.Confirmation){s.Approve, s.Decline} {
		call := s.client.Go("s__send", `{}`)
		answer(s.Held())
		call.Wait()
	}
	call := s.client.Go("s__send", `{}`)
	s.Held()
	call.Cancel()
	call.Wait()
	s.Lock()

	var lines []string
	for _, r := range s.Unlock().Records() {
		wantSame(t, "the profile and the caller", r.Profile+" "+r.Caller, "webui editor")
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(r.Server, r.Tool, r.Outcome, r.Code, r.Factor)), " "))
	}
	wantSame(t, "the records", strings.Join(lines, "\n"), `s look ok
s fail error
s reject error
s die unknown X_OUTCOME_UNKNOWN
refused NOT_FOUND
s send ok pin
s send declined X_DECLINED
s send cancelled X_CANCELLED
s send expired X_LOCKED`)
	s.Do("record.verify", nil, nil)
}

func TestARecordKeepsTheArgumentsLessAnySecret(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	s.SetSecret("key", randomSecret)
	s.client.Call("s__look", `{"z":9007199254740993,"a":"`+randomSecret+`"}`).WantOK()
	s.Host.Kill() // a reply means that its record is committed
	s.Serve()

	owner := s.Unlock()
	record := harness.Ask[host.RecordDetail](owner, "record.show", host.RecordRef{Seq: owner.Records()[0].Seq})
	wantSame(t, "the arguments", string(record.Arguments), `{"z":9007199254740993,"a":"[wicket:key]"}`)
}

func TestAFloodOfRefusalsSharesCountedRecords(t *testing.T) {
	t.Parallel()
	const waves, each = 4, 100
	s := newScene(t, lookTool)
	for range waves {
		var calls []*harness.Call
		for range each {
			calls = append(calls, s.client.Go("s__nothing", `{}`))
		}
		for _, call := range calls {
			call.Wait().WantCode("NOT_FOUND")
		}
	}
	records, counted := s.Records(), int64(0)
	for _, r := range records {
		counted += max(r.Count, 1)
	}
	wantSame(t, "the refusals on record", counted, waves*each)
	if len(records) > waves*each/2 {
		t.Errorf("%d refusals took %d records", waves*each, len(records))
	}
}

func TestACallThatBreaksTheProtocolIsRecorded(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tool{Name: "look", Meta: harness.Read, Schema: `{"type":"object","properties":{"a":{"type":"string","x-mcp-header":"A"}}}`})
	client := s.Undialled(s.token)
	client.Call("s__look", `{}`).WantError("initialize first")
	const modern = `{"name":"s__look","arguments":{"a":"b"},` +
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}`
	client.Header.Set("Mcp-Protocol-Version", "2026-07-28")
	client.Request("tools/call", modern).WantError("Mcp-Method")
	client.Header.Set("Mcp-Method", "tools/call")
	client.Header.Set("Mcp-Name", "s__look")
	client.Request("tools/call", modern).WantError("Mcp-Param")
	s.server.WantCalls(0)
	s.WantOutcomes(store.Refused, store.Refused, store.Refused)
}
