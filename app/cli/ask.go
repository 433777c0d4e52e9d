package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"wicket/host/lsfa"
	"wicket/store"
)

// The error codes of results that the host did not give.
const (
	codeUnreadable  = "unreadable_request"
	codeNoToken     = "unknown_token"
	codeUnavailable = "host_unavailable"
	codeNoRequest   = "unknown_request_id"
)

func (c *cli) askCommand() *cobra.Command {
	var list bool
	var id string
	cmd := &cobra.Command{
		Use:   "ask FILE|- | --list | --result ID",
		Short: "Ask the owner for a credential or an operation, in a form",
		Long: "Sends an LSFA request with the client's token in WICKET_TOKEN, waits, and prints the result as JSON. The result never\n" +
			"holds a value. The exit code is 0 only for accepted. An interrupt cancels the request.",
		Args: takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			a := asker{cli: c, token: strings.TrimSpace(os.Getenv(tokenVariable)), known: lsfa.Heading(nil)}
			switch {
			case list && id == "" && len(args) == 0:
				return a.list()
			case !list && id != "" && len(args) == 0:
				return c.printEnding(a.collect(id))
			case !list && id == "" && len(args) == 1:
				return c.printEnding(a.submit(args[0]))
			}
			return usagef("give a request's file (- for stdin), or --list, or --result ID")
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "print each operation as a request that is ready to send, and the profiles")
	cmd.Flags().StringVar(&id, "result", "", "wait for the result of an earlier request, by its request_id")
	return cmd
}

func (c *cli) printEnding(result lsfa.Result) error {
	if err := printJSON(result); err != nil || result.Status == lsfa.Accepted {
		return err
	}
	if c.ctx.Err() != nil && result.Status == lsfa.Cancelled {
		return context.Cause(c.ctx)
	}
	return errors.New(cmp.Or(result.Hint, "the request ended as "+string(result.Status)+when(result.Code != "", ": "+result.Code)))
}

// An asker is a client of the host's /lsfa.
type asker struct {
	*cli
	token  string
	origin string
	known  lsfa.Result // what can be said of the request without the host
}

func (a *asker) result(status lsfa.Status, code string, why error) lsfa.Result {
	a.known.Hint = why.Error()
	return a.known.As(status, code)
}

func (a *asker) submit(path string) lsfa.Result {
	read := readFile
	if path == "-" {
		read = func(string) (string, error) { return readText(os.Stdin, "the input") }
	}
	text, err := read(path)
	if err != nil {
		return a.result(lsfa.Invalid, codeUnreadable, err)
	}
	a.known = lsfa.Heading([]byte(text))
	return a.exchange(http.MethodPost, "", text[:min(len(text), lsfa.MaxRequest+1)]) // which is all that the host reads
}

// collect waits for an earlier request. A host that cannot be asked says nothing of whether that ran.
func (a *asker) collect(id string) lsfa.Result {
	result := a.exchange(http.MethodGet, id, "")
	if result.Code == codeUnavailable {
		result.Code = lsfa.CodeUnknown
	}
	return result
}

var errNoToken = errors.New(tokenVariable + " is not set; make a token with `wicket client add NAME`")

func (a *asker) connect() (err error) {
	switch {
	case a.token == "":
		return errNoToken
	case !a.home.Used():
		return fmt.Errorf("%s: %w", a.home, store.ErrNoVault)
	}
	a.origin, err = a.ensureHost(a.ctx)
	return err
}

// A rejection is an answer of the host's that is no result. Nothing was submitted.
type rejection struct {
	status int
	text   string
}

func (r rejection) Error() string { return r.text }

func (a *asker) send(ctx context.Context, method, id, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, a.origin+"/lsfa"+when(id != "", "/"+url.PathEscape(id)), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	response, err := new(http.Transport).RoundTrip(request) // on a new connection, so that nothing is ever sent twice
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 1<<10))
	return nil, rejection{response.StatusCode, strings.TrimSpace(string(text))}
}

func (a *asker) fetch(ctx context.Context, method, id string, into any) error {
	response, err := a.send(ctx, method, id, "")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.UnmarshalRead(response.Body, into)
}

func (a *asker) list() error {
	var listing jsontext.Value
	if err := a.connect(); err != nil {
		return err
	}
	if err := a.fetch(a.ctx, http.MethodGet, "", &listing); err != nil {
		return err
	}
	return printJSON(listing)
}
