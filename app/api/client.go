package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/passkey"
)

// A Client calls the API from Go.
type Client struct {
	URL       string
	Token     string
	Transport http.RoundTripper
	Kept      bool               // see [Request]
	OnPage    func(passkey.Page) // needed only for a request that opens one
	OnEvent   func(host.Topic)   // needed only for events
	OnText    func(string) error // needed only for an export
}

// Call runs an operation and decodes its result, unless that is nil. An operation's own error is a [*Failure].
func (c *Client) Call(ctx context.Context, name string, input, result any) error {
	return c.CallWith(ctx, host.Proof{}, name, input, result)
}

// CallWith is Call with a factor.
func (c *Client) CallWith(ctx context.Context, factor host.Proof, name string, input, result any) error {
	encoded, err := json.Marshal(input)
	if err == nil {
		encoded, err = json.Marshal(Request{encoded, factor, c.Kept})
	}
	if err != nil {
		return errors.New("the input is not UTF-8 text")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/api/"+name, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := c.Transport.RoundTrip(request) // which, unlike http.Client, follows no redirect
	if err != nil {
		return fmt.Errorf("cannot reach the running Wicket: %w", err)
	}
	defer response.Body.Close()
	for lines := jsontext.NewDecoder(response.Body); ; {
		var line Line[jsontext.Value]
		switch err := json.UnmarshalDecode(lines, &line); {
		case err != nil:
			return fmt.Errorf("the running Wicket gave no answer: %w", err)
		case line.Error != nil:
			return line.Error
		case line.Page != nil && c.OnPage != nil:
			c.OnPage(*line.Page)
		case line.Event != "" && c.OnEvent != nil:
			c.OnEvent(line.Event)
		case line.Text != "" && c.OnText != nil:
			if err := c.OnText(line.Text); err != nil {
				return err
			}
		case line.Result != nil && result != nil:
			return json.Unmarshal(line.Result, result)
		case line.Result != nil:
			return nil
		}
	}
}

// NeedsPasskey reports whether err asks for the request again with a passkey.
func NeedsPasskey(err error) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && failure.Code == FactorNeeded && len(failure.Factors) > 0 && failure.Factors[0] == confirm.Passkey
}
