package demo

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/app/api"
	"wicket/host/mcplet"
)

// assistant is the sample client.
type assistant struct {
	endpoint, token string
	transport       http.Transport
}

// RoundTrip adds the client's token.
func (a *assistant) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+a.token)
	return a.transport.RoundTrip(request)
}

// Step makes one call of the story, and says what came back.
func (d *Demo) Step(ctx context.Context, step string) (api.DemoReply, error) {
	a := d.assistant.Load()
	if a == nil {
		return api.DemoReply{}, errors.New("the demo has not been started")
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "sample-assistant", Version: "1"}, nil).Connect(ctx,
		&mcp.StreamableClientTransport{Endpoint: a.endpoint, HTTPClient: &http.Client{Transport: a}, DisableStandaloneSSE: true}, nil)
	if err != nil {
		return api.DemoReply{}, err
	}
	defer session.Close()
	text, err := play(ctx, session, step)
	if refusal, ok := errors.AsType[*mcplet.Error](err); ok {
		return api.DemoReply{Code: refusal.Code, Text: refusal.Message}, nil
	}
	return api.DemoReply{OK: true, Text: text}, err
}

func play(ctx context.Context, session *mcp.ClientSession, step string) (string, error) {
	overdue := invoices[0]
	switch step {
	case "look":
		list, err := call[invoiceList](ctx, session, "billing__list_invoices", struct{}{})
		for _, each := range list.Invoices {
			if each.Overdue && !each.Paid {
				return fmt.Sprintf("%s from %s is overdue: %s.", each.Number, each.Supplier, each.Amount), err
			}
		}
		return "Nothing is overdue.", err
	case "prepare":
		due, err := call[payment](ctx, session, "billing__prepare_payment", invoiceRef{overdue.Number})
		return fmt.Sprintf("%s to account %s would settle it. Nothing has been paid.", due.Amount, due.Account), err
	case "send":
		_, err := call[sent](ctx, session, "mail__send_message", message{
			To: overdue.Email, Subject: "Invoice " + overdue.Number,
			Body: fmt.Sprintf("Sorry for the delay. The %s will reach you today.", overdue.Amount),
		})
		return "The message went to " + overdue.Email + ". The assistant never saw the mail server's key.", err
	}
	return "", fmt.Errorf("the demo has no step %.40q", step)
}

// call returns what is in a MCPlet's envelope.
func call[Result any](ctx context.Context, session *mcp.ClientSession, tool string, arguments any) (result Result, err error) {
	reply, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return result, err
	}
	envelope := mcplet.Envelope{Result: &result}
	for _, content := range reply.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			err = json.Unmarshal([]byte(text.Text), &envelope)
		}
	}
	if envelope.Error != nil {
		return result, envelope.Error
	}
	return result, err
}
