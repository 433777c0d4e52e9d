//go:build unix

package forms

import (
	"fmt"
	"maps"
	"strings"
)

// A request is the members of an LSFA request, each as JSON.
type request map[string]string

// with returns a copy with these keys and values. An empty value takes the key away.
func (r request) with(keysAndValues ...string) request {
	r = maps.Clone(r)
	for i := 0; i < len(keysAndValues); i += 2 {
		r[keysAndValues[i]] = keysAndValues[i+1]
	}
	return r
}

// edit returns a copy with some text of its fields replaced.
func (r request) edit(old, replacement string) request {
	return r.with("fields", strings.Replace(r["fields"], old, replacement, 1))
}

func (r request) String() string {
	var members []string
	for key, value := range r {
		if value != "" {
			members = append(members, fmt.Sprintf("%q: %s", key, value))
		}
	}
	return "{\n" + strings.Join(members, ",\n") + "\n}\n"
}

func newRequest(operation, preflight string, fields ...string) request {
	return request{
		"operation": `"` + operation + `"`, "purpose": `"For the weekly digest"`, "expires_in_seconds": "600",
		"validation": `{"preflight":"` + preflight + `"}`, "fields": "[" + strings.Join(fields, ",") + "]",
	}
}

func field(name, kind, sensitivity string) string {
	return fmt.Sprintf(`{"name":%q,"type":%q,"sensitivity":%q,"required":true}`, name, kind, sensitivity)
}

func server(protocol string) string {
	return field(protocol+"_host", "hostname", "public") + `,{"name":"` + protocol + `_port","type":"integer","sensitivity":"public"}`
}

func confirmation(method string) string {
	return `{"method":"` + method + `","required":true,"single_use":true}`
}

var (
	account  = field("email", "email", "private") + "," + field("password", "secret", "secret")
	resource = field("resource_ref", "opaque_reference", "private")

	storeSecret = newRequest("store_secret", "name_is_free", field("name", "text", "public"), field("value", "secret", "secret"))
	connectIMAP = newRequest("connect_email", "imap_authentication", account, server("imap"))
	connectBoth = newRequest("connect_email", "imap_auth_and_smtp_auth", account, server("imap"), server("smtp"))
	softDelete  = newRequest("soft_delete", "resource_exists_and_is_recoverable", resource)
	restore     = newRequest("restore", "resource_is_in_trash", resource)
	purge       = newRequest("purge", "resource_is_in_trash", resource)
	sendEmail   = newRequest("send_email", "recipient_and_draft_review", field("account_ref", "opaque_reference", "private"),
		field("to", "email_list", "private"), field("subject", "text", "private"), field("body", "multiline", "private"))
)

// layout returns a presentation with a section for each list of fields. All but the first are collapsed.
func layout(mode string, lists ...string) string {
	var sections []string
	for i, list := range lists {
		sections = append(sections, fmt.Sprintf(`{"id":"s%d","title":"Part %[1]d","fields":[%s],"collapsed":%v}`, i, list, i > 0))
	}
	return `{"mode":"` + mode + `","layout":{"sections":[` + strings.Join(sections, ",") + `]}}`
}
