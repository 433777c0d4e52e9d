package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/home"
	"wicket/host/lsfa"
)

// lastWord is how long an interrupted command still waits to hear which request it has to cancel.
const lastWord = 2 * time.Second

// exchange submits a request or names an earlier one, and waits for its result.
func (a *asker) exchange(method, id, body string) (result lsfa.Result) {
	if err := a.connect(); errors.Is(err, errNoToken) {
		return a.result(lsfa.Failed, codeNoToken, err)
	} else if err != nil {
		return a.result(lsfa.Failed, codeUnavailable, err)
	}
	if body != "" && a.locked() {
		fmt.Fprintln(os.Stderr, "Wicket is locked. The request waits for the owner to unlock it.")
	}
	ctx, drop := context.WithCancel(context.WithoutCancel(a.ctx))
	defer drop()
	answered := make(chan struct{})
	context.AfterFunc(a.ctx, func() {
		select {
		case <-answered:
		case <-time.After(lastWord):
			drop()
		}
	})
	response, err := a.send(ctx, method, id, body)
	if close(answered); err != nil {
		return a.unanswered(err)
	}
	defer response.Body.Close()

	id = response.Header.Get(lsfa.RequestHeader)
	hint, _ := strconv.Unquote(response.Header.Get(lsfa.HintHeader))
	if hint == "" { // only a refusal has one, and its id may be that of another request
		if body != "" {
			fmt.Fprintf(os.Stderr, "Sent request %.128q. Waiting for its result.\n", id)
		}
		defer context.AfterFunc(a.ctx, func() {
			if a.fetch(ctx, http.MethodDelete, id, new(lsfa.Result)) != nil {
				time.AfterFunc(lastWord, drop)
			}
		})()
	}
	if json.UnmarshalRead(response.Body, &result) == nil {
		result.Hint = hint
		return result
	}
	if a.known.RequestID = id; hint != "" {
		return a.result(lsfa.Failed, codeUnavailable, errors.New(hint))
	}
	return a.recollect(id)
}

func (a *asker) locked() bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.ctx), lockWait)
	defer cancel()
	var status api.Status
	return local(home.Address{URL: a.origin}).Call(ctx, "status", nil, &status) == nil && status.Locked
}

// unanswered returns the result of a request that got no headers.
func (a *asker) unanswered(err error) lsfa.Result {
	rejected, _ := errors.AsType[rejection](err)
	unreached, _ := errors.AsType[*net.OpError](err)
	switch {
	case rejected.status == http.StatusUnauthorized:
		return a.result(lsfa.Failed, codeNoToken, err)
	case rejected.status == http.StatusNotFound:
		return a.result(lsfa.Invalid, codeNoRequest, err)
	case rejected.status != 0 || unreached != nil && unreached.Op == "dial":
		return a.result(lsfa.Failed, codeUnavailable, err)
	case a.ctx.Err() != nil && a.locked(): // so it was never admitted
		return a.result(lsfa.Cancelled, lsfa.CodeLocked, host.ErrLocked)
	}
	return a.result(lsfa.Failed, lsfa.CodeUnknown, fmt.Errorf("the host did not answer (%w); ask the owner what happened, and do not repeat the request", err))
}

// recollect asks whichever host runs now about a request whose connection was lost.
func (a *asker) recollect(id string) (result lsfa.Result) {
	if address, running := a.home.Running(); running {
		if a.origin = address.URL; a.fetch(a.ctx, http.MethodGet, id, &result) == nil {
			return result
		}
	}
	return a.result(lsfa.Failed, lsfa.CodeUnknown,
		fmt.Errorf("the host went away before it answered; do not repeat the request, but once it is unlocked run `wicket ask --result %s`", id))
}
