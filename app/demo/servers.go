package demo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/mcplet"
)

// RunServer runs one of the sample servers on stdio. A MCPlet keeps no state, so what they do is kept in folder.
func RunServer(ctx context.Context, name, folder string) error {
	server := mcp.NewServer(&mcp.Implementation{Name: name, Version: "1"}, nil)
	switch name {
	case "billing":
		books(folder).register(server)
	case "mail":
		outbox(folder).register(server)
	default:
		return fmt.Errorf("there is no sample server %q; there are billing and mail", name)
	}
	return server.Run(ctx, &mcp.StdioTransport{})
}

type invoice struct {
	Number   string `json:"number"`
	Supplier string `json:"supplier"`
	Email    string `json:"email"`
	Amount   string `json:"amount"`
	Account  string `json:"account"`
	Overdue  bool   `json:"overdue"`
	Paid     bool   `json:"paid"`
}

var invoices = []invoice{
	{Number: "INV-1042", Supplier: "Example Paper", Email: "accounts@paper.example", Amount: "184.50 EUR", Account: "SAMPLE 4471 0093", Overdue: true},
	{Number: "INV-1057", Supplier: "Example Hosting", Email: "billing@hosting.example", Amount: "29.00 EUR", Account: "SAMPLE 8820 1156"},
}

type invoiceList struct {
	Invoices []invoice `json:"invoices"`
}

type invoiceRef struct {
	Invoice string `json:"invoice" jsonschema:"the invoice's number"`
}

type payment struct {
	Invoice string `json:"invoice" jsonschema:"the invoice's number"`
	Payee   string `json:"payee"`
	Account string `json:"account"`
	Amount  string `json:"amount" jsonschema:"with its currency"`
}

type receipt struct {
	Receipt string `json:"receipt"`
}

// books is the billing server: a folder with a file for each invoice that has been paid.
type books string

func (b books) register(server *mcp.Server) {
	mcplet.AddDualTool(server, mcplet.Tool{
		Name: "list_invoices", Type: mcplet.Read, View: view(invoicesPage),
		Description: "Lists the suppliers' invoices, and says which are overdue or paid.",
	}, b.list)
	mcplet.AddDualTool(server, mcplet.Tool{
		Name: "prepare_payment", Type: mcplet.Prepare, View: view(paymentPage),
		Description: "Checks that an invoice is unpaid, and returns the payment that would settle it.",
	}, b.prepare)
	mcplet.AddDualTool(server, mcplet.Tool{
		Name: "pay_invoice", Type: mcplet.Action, Auth: mcplet.StrictAuth("Pay this invoice? A payment cannot be recalled."),
		Description: "Makes the payment that prepare_payment returned.",
	}, b.pay)
}

func (b books) receiptFile(number string) string { return filepath.Join(string(b), number+".paid") }

func (b books) list(context.Context, struct{}) (invoiceList, error) {
	list := invoiceList{slices.Clone(invoices)}
	for i, each := range invoices {
		_, err := os.Stat(b.receiptFile(each.Number))
		list.Invoices[i].Paid = err == nil
	}
	return list, nil
}

func (b books) prepare(_ context.Context, in invoiceRef) (payment, error) {
	i := slices.IndexFunc(invoices, func(each invoice) bool { return each.Number == in.Invoice })
	if i < 0 {
		return payment{}, mcplet.Errorf(mcplet.NotFound, "there is no invoice %q", in.Invoice)
	}
	if _, err := os.Stat(b.receiptFile(in.Invoice)); err == nil {
		return payment{}, errPaid
	}
	return payment{in.Invoice, invoices[i].Supplier, invoices[i].Account, invoices[i].Amount}, nil
}

var errPaid = mcplet.Errorf("X_ALREADY_PAID", "that invoice is already paid")

func (b books) pay(ctx context.Context, in payment) (receipt, error) {
	due, err := b.prepare(ctx, invoiceRef{in.Invoice})
	if err != nil {
		return receipt{}, err
	}
	if in != due {
		return receipt{}, mcplet.Errorf(mcplet.ValidationError, "that is not the payment that the invoice asks for; call prepare_payment")
	}
	file, err := os.OpenFile(b.receiptFile(in.Invoice), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return receipt{}, errPaid
	} else if err != nil {
		return receipt{}, err
	}
	return receipt{"PAID-" + in.Invoice}, file.Close()
}

type message struct {
	To      string `json:"to"`
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

type sent struct {
	File string `json:"file"`
}

// outbox is the mail server: a folder with a file for each message. Nothing leaves the machine.
type outbox string

func (o outbox) register(server *mcp.Server) {
	mcplet.AddDualTool(server, mcplet.Tool{
		Name: "send_message", Type: mcplet.Action, Auth: mcplet.HostOnlyAuth("Send this message in your name?"),
		Description: "Sends an email.",
	}, o.send)
}

func (o outbox) send(_ context.Context, in message) (sent, error) {
	if os.Getenv(mailKeyVariable) == "" {
		return sent{}, mcplet.Errorf(mcplet.AuthRequired, "%s is not set", mailKeyVariable)
	}
	file, err := os.CreateTemp(string(o), "message-*.txt")
	if err != nil {
		return sent{}, err
	}
	_, err = fmt.Fprintf(file, "To: %q\nSubject: %q\n\n%s\n", in.To, in.Subject, in.Body)
	return sent{filepath.Base(file.Name())}, errors.Join(err, file.Close())
}
