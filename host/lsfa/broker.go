package lsfa

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"wicket/host/confirm"
	"wicket/store"
)

// maxOpen is how many forms one caller may have waiting.
const maxOpen = 16

// Options are what a Broker needs from the host.
type Options struct {
	Surroundings
	// Changing is held from an operation's last check until its writes have taken effect.
	Changing sync.Locker
	// Commit makes writes to an entry take effect. Its caller holds Changing.
	Commit func(entry string, record *store.Record, changes ...store.Change) error
	// Record commits a record with changes that concern no entry. Refuse commits one that may be part of a flood.
	Record  func(*store.Record, ...store.Change) error
	Refuse  func(*store.Record) error
	Known   func(caller string) bool
	Changed func()     // the forms have; must not block
	Opened  func(Form) // must not block
}

// A Broker serves one unlocked spell of the host. Its methods may be called concurrently.
type Broker struct {
	*Registry
	Authorizations *store.Table[Authorization]

	options Options
	vault   *store.Vault
	key     []byte
	ledger  store.Archive[ledgerRow]
	life    context.Context
	stop    context.CancelFunc
	busy    sync.WaitGroup // a count of the forms that have not ended

	admitting sync.Mutex // held from the look at the ledger until a form is in it

	mu       sync.Mutex
	forms    []*Pending
	endings  confirm.Endings[Ending]
	attended map[Mode]int
}

// Load reads the forms' policy from a vault, and returns a broker with nothing open.
func Load(vault *store.Vault, options Options) (*Broker, error) {
	b := &Broker{
		options: options, vault: vault, key: vault.Key().Derive("form binding"),
		ledger: store.NewArchive[ledgerRow](vault, "ledger").Called("the used form ids"), attended: map[Mode]int{},
	}
	b.life, b.stop = context.WithCancel(context.Background())
	var errs [2]error
	b.Registry, errs[0] = LoadRegistry(vault, options.Surroundings)
	b.Authorizations, errs[1] = loadAuthorizations(vault)
	return b, errors.Join(errs[:]...)
}

// Close voids every form, and waits until each has its record.
func (b *Broker) Close() {
	b.admitting.Lock()
	b.stop()
	b.admitting.Unlock()
	for _, p := range b.pending() {
		_ = p.end(Cancelled, CodeLocked) // one that is executing ends by itself
	}
	b.busy.Wait()
}

// A Caller is who asks.
type Caller struct {
	Name    string
	Profile string // of MCPlet, for the record
}

// Submit takes a request that arrived at a given time. What it returns may have ended already.
func (b *Broker) Submit(caller Caller, text []byte, arrived time.Time) *Pending {
	request, fault := parse(text)
	if fault != nil {
		return b.refuse(caller, Heading(text).refused(fault))
	}
	b.admitting.Lock()
	p, refusal := b.admit(caller, request, arrived, nil)
	b.admitting.Unlock()
	if p == nil {
		return b.refuse(caller, refusal)
	}
	return p
}

// Start opens a form that the owner asked for.
func (b *Broker) Start(caller Caller, op Operation) (*Pending, error) {
	request := op.Template()
	request.Initiator, request.Presentation.Mode, request.Seconds = "user", Manual, 3600
	b.admitting.Lock()
	defer b.admitting.Unlock()
	p, refusal := b.admit(caller, request, time.Now(), func(p *Pending) { p.form.Purpose = "" })
	if p == nil {
		return nil, errors.New(refusal.Hint)
	}
	return p, nil
}

// Need asks the owner for an entry that a server with these references lacks. Callers that need the same one share a form.
func (b *Broker) Need(caller Caller, entry string, references []string) *Pending {
	b.admitting.Lock()
	defer b.admitting.Unlock()
	if _, stored := b.Entries.Get(entry); stored {
		return ended(Result{Status: Accepted})
	}
	for _, p := range b.pending() {
		if p.needs == entry {
			return p
		}
	}
	p, refusal := b.admit(caller, b.storeSecret().Template(), time.Now(), func(p *Pending) {
		p.needs, p.form.Title, p.form.Purpose = entry, "A server needs a secret", ""
		p.op = b.storeFor(entry, references)
		p.form.Inputs, p.form.Servers = p.op.Inputs, b.Users(entry)
	})
	return cmp.Or(p, ended(refusal))
}

// Refresh ends the forms of callers that have gone, and those for entries that have been stored in another way.
func (b *Broker) Refresh() {
	for _, p := range b.pending() {
		if _, stored := b.Entries.Get(p.needs); stored || !b.options.Known(p.caller.Name) {
			_ = p.end(Cancelled, "")
		}
	}
}

// admit matches a request to policy, and opens its form. The caller holds b.admitting.
func (b *Broker) admit(caller Caller, request Request, arrived time.Time, adjust func(*Pending)) (*Pending, Result) {
	confirmation := cmp.Or(request.Confirmation, &confirmation{})
	result := Result{Operation: request.Operation, RequestID: cmp.Or(request.ID, confirmation.RequestID), Risk: request.Risk}
	op, fault := b.find(request.Operation, request.Validation.Preflight)
	if fault != nil {
		return nil, result.refused(fault)
	}
	result.Risk = higher(risks, request.Risk, op.Risk)
	inputs, mismatch := op.match(request.Fields)
	look, misfit := b.arrange(request)
	if fault = cmp.Or(mismatch, misfit); fault != nil {
		return nil, result.refused(fault)
	}
	result.RequestID = cmp.Or(result.RequestID, newID(26))
	text, _ := json.Marshal(request, json.Deterministic(true)) // it was decoded from JSON, or made here
	p := &Pending{broker: b, caller: caller, op: op, result: result, done: make(chan struct{}), form: Form{
		ID: newID(10), Caller: caller.Name, Operation: op.Name, Title: op.Title, Purpose: confirm.Visible(request.Purpose),
		Risk: result.Risk, Method: higher(methods, confirmation.Method, result.Risk.Method()), Mode: cmp.Or(request.Presentation.Mode, Auto),
		Locale: look.Locale, Theme: look.Theme, Sections: visible(look.Sections), Arranged: request.Presentation.Layout != nil,
		Inputs: inputs, Opened: arrived, Expires: request.deadline(arrived),
	}}
	p.binding = b.bind([]byte(caller.Name), []byte(result.RequestID), text, []byte(p.form.Expires.String()))
	if adjust != nil {
		adjust(p)
	}
	if refusal := b.enter(p); refusal.Status != "" {
		return nil, refusal
	}
	b.open(p)
	return p, Result{}
}

func newID(length int) string { return strings.ToLower(rand.Text()[:length]) }

func visible(sections []Section) []Section {
	sections = slices.Clone(sections)
	for i := range sections {
		sections[i].Title = confirm.Visible(sections[i].Title)
	}
	return sections
}

func (b *Broker) open(p *Pending) {
	b.busy.Add(1)
	p.life, p.stop = context.WithCancel(b.life)
	p.auto = p.form.Mode == Auto
	b.mu.Lock()
	b.forms = append(b.forms, p)
	if p.auto && b.attended[Window]+b.attended[Terminal] == 0 && len(b.authorizing(p)) > 0 {
		p.form.Mode = Headless
	}
	b.mu.Unlock()
	expiry := time.AfterFunc(time.Until(p.form.Expires), func() { _ = p.end(Expired, "") })
	context.AfterFunc(p.life, func() { expiry.Stop() })
	switch p.form.Mode {
	case Headless:
		b.busy.Go(p.runHeadless)
	case Manual:
		b.options.Changed()
	default:
		b.options.Changed()
		b.options.Opened(p.form)
	}
}

func (b *Broker) pending() []*Pending {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.forms)
}
