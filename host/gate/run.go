package gate

import (
	"context"
	"fmt"
	"io"
	"time"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/process"
	"wicket/host/redact"
	"wicket/store"
)

const (
	runTool = "run"
	maxRuns = 16 // that one caller may have waiting for the owner
)

// A Run is a client's request to have a command started with secrets.
type Run struct {
	Command
	TokenHash      string
	Held           func(id string) // called once the owner has been asked
	Stdout, Stderr io.Writer
}

// Run holds a command for the owner and, if they confirm it while ctx lasts, starts it and returns its exit code.
// Nothing is kept for a repeat, and no grant is looked for.
func (g *Gate) Run(ctx context.Context, run Run) (int, *mcplet.Error) {
	if !g.enter() {
		g.Vault.TurnAway()
		return 0, mcplet.Errorf(CodeLocked, "Not run: %v.", errLocked)
	}
	defer g.busy.Done()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(g.life, func() { cancel(errLocked) })()

	p := &passage{Call: Call{TokenHash: run.TokenHash}, started: time.Now()}
	var approval confirm.Approval
	var given Given
	why := g.admitRun(p, &run)
	if why == nil {
		approval, why = g.holdRun(ctx, p, run)
	}
	if why == nil {
		given, why = g.openRun(p, run) // again, as the client or an entry may have gone meanwhile
	}
	if why == nil {
		return g.start(ctx, p, run, given, approval)
	}
	return 0, g.refused(p.runRecord(why.outcome), why).Error
}

func (p *passage) runRecord(outcome store.Outcome) *store.Record {
	r := p.record(outcome)
	r.Server, r.Tool = catalog.OwnServer, runTool
	return r
}

func (g *Gate) openRun(p *passage, run Run) (Given, *refusal) {
	if refusal := g.identify(p); refusal != nil {
		return Given{}, refusal
	}
	given, err := run.Open(g.Entries)
	if err != nil {
		return given, refuse(mcplet.ValidationError, "Not run: %v.", err)
	}
	return given, nil
}

func (g *Gate) admitRun(p *passage, run *Run) *refusal {
	p.arguments = run.JSON()
	_, refusal := g.openRun(p, *run)
	if refusal != nil {
		return refusal
	}
	var err error
	if run.Command, err = run.resolved(); err != nil {
		return refuse(mcplet.ValidationError, "Not run: %v.", err)
	}
	p.arguments = run.JSON()
	return g.checkMarkers(p)
}

// start runs what was confirmed, between the records of its intent and its outcome.
func (g *Gate) start(ctx context.Context, p *passage, run Run, given Given, approval confirm.Approval) (int, *mcplet.Error) {
	p.started = time.Now()
	intent := p.runRecord(store.Unknown)
	intent.Factor = string(approval.Factor)
	if err := g.Write(intent, true); err != nil {
		return 0, notRecorded("Not run", err).Error
	}
	g.Entries.Used(RunBy(p.client.Name), run.Entries()...)
	matcher := redact.NewMatcher(given.Secrets)
	stdout, stderr := redact.NewStream(run.Stdout, matcher, g.Entries.Everywhere()), redact.NewStream(run.Stderr, matcher, g.Entries.Everywhere())
	code, err := process.Run(ctx, process.Spec{Command: run.Program, Args: run.Arguments, Dir: run.Folder, Env: given.Env}, stdout, stderr)

	r := p.runRecord(store.OK)
	r.Intent, r.Factor, r.Arguments, r.Detail = intent.Seq, intent.Factor, nil, fmt.Sprint("Exit code ", code)
	var why *mcplet.Error
	switch {
	case err != nil:
		r.Outcome, why = store.Refused, mcplet.Errorf(mcplet.ServiceUnavailable, "Not run: %v.", err)
	case ctx.Err() != nil: // what is held back stays so, as it may be a secret that was cut short
		cause := "its caller left"
		if g.life.Err() != nil {
			cause = errLocked.Error()
		}
		r.Outcome, why = store.Unknown, mcplet.Errorf(CodeUnknown, "The command was ended, as %s. Check what it did before repeating it.", cause)
	default:
		_, _ = stdout.Close(), stderr.Close() // which fails only for a caller that has gone
		if code != 0 {
			r.Outcome = store.Error
		}
	}
	if why != nil {
		r.Code, r.Detail = why.Code, why.Message
	}
	if err := g.Write(r, false); err != nil {
		return 0, notRecorded("The command was started, and its exit code is withheld", err).Error
	}
	return code, why
}
