package lsfa

import (
	"cmp"
	"context"
	"crypto/x509"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/host/mail"
)

// A protocol is one half of an email account.
type protocol struct {
	name, port           string
	hostLabel, portLabel string
	login                func(mail.Login, context.Context) error
}

var (
	imap = protocol{"imap", "993", "IMAP server", "IMAP port", mail.Login.CheckIMAP}
	smtp = protocol{"smtp", "465", "SMTP server", "SMTP port", mail.Login.CheckSMTP}
)

func (p protocol) inputs() []Input {
	port := Input{Field: Field{Name: p.name + "_port", Type: "integer", Sensitivity: public, Default: []byte(p.port)}, Label: p.portLabel}
	return []Input{required(p.name+"_host", "hostname", public, p.hostLabel), port}
}

// at returns the login for one protocol of an account.
func (r *Registry) at(p protocol, account entries.Entry) mail.Login {
	return mail.Login{
		Address: net.JoinHostPort(account.Plain(p.name+"_host"), cmp.Or(account.Plain(p.name+"_port"), p.port)),
		User:    account.Plain("email"), Password: account.Field("password"), Roots: r.roots,
	}
}

func (r *Registry) roots() (*x509.CertPool, error) {
	network, err := r.Network()
	if err != nil {
		return nil, err
	}
	return network.TLSClientConfig.RootCAs, nil
}

func (r *Registry) connectEmail(sending bool) Operation {
	op := Operation{
		Name: "connect_email", Preflight: "imap_authentication", Title: "Connect an email account", Risk: Medium,
		Inputs: []Input{required("email", "email", private, "Email address"), required("password", secret, secret, "Password")},
	}
	protocols := []protocol{imap}
	if sending {
		op.Preflight, op.Title, protocols = "imap_auth_and_smtp_auth", "Connect an email account for sending too", append(protocols, smtp)
	}
	for _, p := range protocols {
		op.Inputs = append(op.Inputs, p.inputs()...)
	}
	op.plan = func(v Values) (plan, error) {
		account := r.account(v).With(fieldsOf(op.Inputs, v)...)
		p, err := r.keep(account)
		for _, half := range protocols {
			if port, _ := strconv.Atoi(cmp.Or(v[half.name+"_port"], half.port)); port < 1 || port > 65535 {
				return p, problem{half.name + "_port", "Give a port from 1 to 65535."}
			}
			at := r.at(half, account)
			p.logins = append(p.logins, login{half.name + "_authentication", at.Address, func(ctx context.Context) error { return half.login(at, ctx) }})
		}
		return p, err
	}
	return op
}

// account returns the entry of the same address at the same IMAP server, where the preflight proves
// the new password, or else a new one. Its name may reach an agent in a marker, so it tells nothing.
func (r *Registry) account(v Values) entries.Entry {
	all := r.Entries.All()
	if i := slices.IndexFunc(all, func(e entries.Entry) bool {
		return !e.Trashed && e.Plain("email") == v["email"] && e.Plain("imap_host") == v["imap_host"]
	}); i >= 0 {
		return all[i]
	}
	name := "email"
	for n := 2; r.free("", name) != nil; n++ {
		name = fmt.Sprint("email-", n)
	}
	return entries.Entry{Name: name}
}

// fieldsOf returns values as an entry keeps them: secrets first, and a default in place of one that was left out.
func fieldsOf(inputs []Input, v Values) (fields []entries.Field) {
	for _, wanted := range []bool{true, false} {
		for _, in := range inputs {
			value := v[in.Name]
			if value == "" && in.Default != nil {
				value, _ = in.suggestion()
			}
			if value != "" && wanted == (in.Sensitivity == secret) {
				fields = append(fields, entries.Field{Name: in.Name, Value: value, Secret: wanted})
			}
		}
	}
	return fields
}

func (r *Registry) sendEmail() Operation {
	sends := func(e entries.Entry) bool {
		return !e.Trashed && e.Plain("smtp_host") != "" && e.Plain("email") != "" && e.Field("password") != ""
	}
	return Operation{
		Name: "send_email", Preflight: "recipient_and_draft_review", Title: "Send an email", Risk: High,
		Inputs: []Input{
			r.reference("account_ref", "Account", sends), required("to", "email_list", private, "To"),
			required("subject", "text", private, "Subject"), required("body", "multiline", private, "Message"),
		},
		plan: func(v Values) (plan, error) {
			account, _ := r.Entries.Get(v["account_ref"])
			if !sends(account) {
				return plan{}, problem{"account_ref", "The vault has no such account that can send."}
			}
			at := r.at(smtp, account)
			message := mail.Message{To: strings.Split(v["to"], listSeparator), Subject: v["subject"], Body: v["body"]}
			return plan{
				rows: []confirm.Row{confirm.Text("From", at.User), confirm.Text("Sent through", at.Address)},
				act: func(ctx context.Context) error {
					r.Entries.Used("form send_email", account.Name)
					return at.Send(ctx, message)
				},
			}, nil
		},
	}
}
