package lsfa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"wicket/host/entries"
	"wicket/host/remote"
	"wicket/store"
)

// A Definition is an operation of the owner's, made of a built-in preflight and a built-in executor.
type Definition struct {
	Name      string         `json:"name"`
	Title     string         `json:"title"`
	Risk      Risk           `json:"risk"`
	Fields    []DefinedField `json:"fields"`
	Preflight struct {
		Name string     `json:"name"`
		HTTP *HTTPCheck `json:"http,omitzero"` // without it, the preflight is only the executor's own check
	} `json:"preflight"`
	// The executor is one of these, with the name of the entry that gets the values.
	Store   string `json:"store,omitzero"`   // a new one
	Replace string `json:"replace,omitzero"` // a new one, or new values for one that exists
}

// A DefinedField is a field with its label.
type DefinedField struct {
	Field
	Label string `json:"label"`
}

// An HTTPCheck is a GET of a fixed URL, which passes with a status of 200 to 299.
type HTTPCheck struct {
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"` // in which ${FIELD} is a value
	Basic   []string          `json:"basic"`   // the fields with the user and the password
}

func (d Definition) key() string { return d.Name + " " + d.Preflight.Name }

func (d Definition) check() error {
	var fields []Field
	for _, f := range d.Fields {
		if fields = append(fields, f.Field); !lowerName.MatchString(f.Name) {
			return fmt.Errorf("field %.64q needs a name of lower-case letters, digits and underscores", f.Name)
		}
	}
	if fault := checkFields(fields); fault != nil {
		return fault
	}
	switch {
	case !lowerName.MatchString(d.Name) || !lowerName.MatchString(d.Preflight.Name):
		return errors.New("it and its preflight each need a name of lower-case letters, digits and underscores")
	case !slices.Contains(risks, d.Risk):
		return fmt.Errorf("it needs a risk out of %v", risks)
	case !slices.ContainsFunc(fields, func(f Field) bool { return f.Sensitivity == secret && f.Required }):
		return errors.New("it needs a required field with sensitivity secret")
	case (d.Store == "") == (d.Replace == ""):
		return errors.New("it needs one executor: `store: ENTRY` or `replace: ENTRY`")
	case d.Replace != "" && d.Risk.Method() == UserAccept:
		return errors.New("replacing an entry loses its value, so the risk must be high or irreversible")
	case d.Preflight.HTTP != nil:
		if err := d.Preflight.HTTP.check(fields); err != nil {
			return err
		}
	}
	return store.CheckName("an entry", d.Store+d.Replace)
}

func (h *HTTPCheck) check(fields []Field) error {
	address, err := url.Parse(h.URL)
	if err != nil || address.Hostname() == "" || address.User != nil || strings.Contains(h.URL, "${") ||
		address.Scheme != "https" && (address.Scheme != "http" || !remote.IsLoopback(address)) {
		return errors.New("the preflight's url must be a fixed https address; values go in its headers")
	}
	if len(h.Basic) != 0 && len(h.Basic) != 2 {
		return errors.New("the preflight's basic names two fields: the user and the password")
	}
	used := slices.Clone(h.Basic)
	for name, value := range h.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("the preflight's header %.64q is not a valid one", name)
		}
		os.Expand(value, func(field string) string { used = append(used, field); return "" })
	}
	for _, name := range used {
		if !slices.ContainsFunc(fields, func(f Field) bool { return f.Name == name }) {
			return fmt.Errorf("the preflight uses %.64q, which is not a field", name)
		}
	}
	return nil
}

// run follows no redirect, so the values reach only the origin that the owner was shown.
func (h *HTTPCheck) run(ctx context.Context, network func() (*http.Transport, error), v Values) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, h.URL, nil)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(h.Headers)) {
		request.Header.Set(name, os.Expand(h.Headers[name], func(field string) string { return strings.TrimSpace(v[field]) }))
	}
	if len(h.Basic) > 0 {
		request.SetBasicAuth(v[h.Basic[0]], v[h.Basic[1]])
	}
	transport, err := network()
	if err != nil {
		return err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}

func (r *Registry) operationOf(d Definition) Operation {
	op := Operation{Name: d.Name, Preflight: d.Preflight.Name, Title: cmp.Or(d.Title, d.Name), Risk: d.Risk, Installed: true}
	for _, f := range d.Fields {
		op.Inputs = append(op.Inputs, Input{Field: f.Field, Label: cmp.Or(f.Label, f.Name)})
	}
	op.plan = func(v Values) (plan, error) {
		fields := fieldsOf(op.Inputs, v)
		entry, exists := r.Entries.Get(d.Store + d.Replace)
		switch {
		case !exists:
			entry = entries.Entry{Name: d.Store + d.Replace}
		case entry.Trashed:
			return plan{}, problem{fields[0].Name, "The entry that this would be stored in is in the trash."}
		case d.Store != "":
			return plan{}, problem{fields[0].Name, "The vault already has the entry that this would be stored in."}
		}
		entry.Fields = nil
		p, err := r.keep(entry.With(fields...))
		if h := d.Preflight.HTTP; h != nil {
			p.logins = []login{{d.Preflight.Name, h.URL, func(ctx context.Context) error { return h.run(ctx, r.Network, v) }}}
		}
		return p, err
	}
	return op
}
