//go:build unix

package forms

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

// openWindow follows events as the window does, until the test ends.
func (s *scene) openWindow() {
	window, open := *s.API, make(chan struct{})
	opened := sync.OnceFunc(func() { close(open) })
	window.OnEvent = func(host.Topic) { opened() }
	go func(ctx context.Context) {
		defer opened()
		_ = window.Call(ctx, "events", nil, nil) // it ends with the test
	}(s.t.Context())
	<-open
}

func TestEachPresentationFindsItsFront(t *testing.T) {
	s := newScene(t)
	wantFronts := func(want ...lsfa.Mode) {
		t.Helper()
		harness.Await(t, "the forms to be at their fronts", func() bool {
			return slices.EqualFunc(s.forms(), want, func(form lsfa.Form, front lsfa.Mode) bool { return form.Front == front })
		})
	}
	for _, mode := range []string{"", `"auto"`, `"form"`, `"terminal"`, `"manual"`} {
		s.open(storeSecret.with("presentation", mode))
	}
	s.ask(storeSecret.with("presentation", `"headless"`)).want(lsfa.Failed, "headless_not_authorized")
	wantFronts(lsfa.Window, lsfa.Window, lsfa.Window, lsfa.Terminal, lsfa.Manual)
	harness.WantIn(t, s.CLI("pending").Stderr, "5 forms waiting")
	manual := s.forms()[4].ID
	harness.WantIn(t, s.CLI("form", "list").Stdout, manual, "agent", "store_secret")

	tm := s.Watch()
	wantFronts(lsfa.Terminal, lsfa.Terminal, lsfa.Terminal, lsfa.Terminal, lsfa.Manual)
	tm.Expect("wicket form open "+manual, firstPrompt)
	s.openWindow()
	wantFronts(lsfa.Window, lsfa.Window, lsfa.Window, lsfa.Terminal, lsfa.Manual)
	tm.Press("\x03")
	wantFronts(lsfa.Window, lsfa.Window, lsfa.Window, lsfa.Window, lsfa.Manual)
}

func TestAProfileArrangesAForm(t *testing.T) {
	s := newScene(t)
	_, form := s.open(connectIMAP.with("presentation", `{"mode":"form","profile":"account_v1","locale":"pt-BR","theme":"high_contrast"}`))
	wantSame(t, "the look", []any{form.Locale, form.Theme, form.Arranged, len(form.Sections)}, []any{"pt-BR", "high_contrast", false, 2})
	wantSame(t, "the second section", form.Sections[1].Fields, []string{"imap_host", "imap_port"})
}

func TestPublishedExamplesReachTheirForms(t *testing.T) {
	folder := os.Getenv("LSFA_EXAMPLES")
	if folder == "" {
		t.Skip("LSFA_EXAMPLES names no folder of requests")
	}
	s := newScene(t)
	paths, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	if len(paths) == 0 {
		t.Fatalf("%s has no requests", folder)
	}
	for _, path := range paths {
		var sent lsfa.Request
		text, err := os.ReadFile(path)
		must(t, err)
		must(t, json.Unmarshal(text, &sent))
		a, form := s.opened(s.askWith(path))
		wantSame(t, path, []any{form.Operation, form.Purpose, form.Locale, len(form.Inputs)}, []any{sent.Operation, sent.Purpose, sent.Presentation.Locale, len(sent.Fields)})
		for i, in := range form.Inputs {
			wantSame(t, path, in.Field, sent.Fields[i])
		}
		if layout := sent.Presentation.Layout; layout != nil {
			wantSame(t, path, form.Sections, layout.Sections)
		}
		s.cancel(form)
		a.want(lsfa.Cancelled, "")
	}
	t.Logf("%d requests", len(paths))
}
