package upstream

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/wire"
)

// ViewScheme starts the URI of a view.
const ViewScheme = "ui://"

// ViewURI returns the resource that a tool's definition names as its view, if any.
func ViewURI(definition jsontext.Value) string {
	members, _ := wire.Split(definition, 3)
	meta := members.Find("_meta").Members
	if uri := cmp.Or(meta.Find("ui").Members.Text("resourceUri"), meta.Text("ui/resourceUri")); strings.HasPrefix(uri, ViewScheme) {
		return uri
	}
	return ""
}

// Domains are the origins that a view asks to reach, by their key in MCP Apps' csp, as its server wrote them.
type Domains map[string][]string

// FrameDomains is the key of the sites that a view may frame. Their pages are beyond any policy of ours, so such a view can reach any host.
const FrameDomains = "frameDomains"

// Within reports whether d asks for nothing that reviewed does not.
func (d Domains) Within(reviewed Domains) bool {
	for key, domains := range d {
		if slices.ContainsFunc(domains, func(domain string) bool { return !slices.Contains(reviewed[key], domain) }) {
			return false
		}
	}
	return true
}

// viewMeta is the part of a resource's content, or of its entry in a list, that names domains.
type viewMeta struct {
	URI  string `json:"uri"`
	Meta struct {
		UI struct {
			CSP map[string]any `json:"csp"`
		} `json:"ui"`
	} `json:"_meta"`
}

func domainsOf(items ...viewMeta) (domains Domains) {
	for _, item := range items {
		for key, value := range item.Meta.UI.CSP {
			list, _ := value.([]any)
			for _, domain := range list {
				if text, ok := domain.(string); ok {
					domains = with(domains, key, append(domains[key], text))
				}
			}
		}
	}
	for key := range domains {
		domains[key] = slices.Compact(slices.Sorted(slices.Values(domains[key])))
	}
	return domains
}

// ViewDomains returns the domains in a result of resources/read.
func ViewDomains(result jsontext.Value) (Domains, error) {
	var read struct {
		Contents []viewMeta `json:"contents"`
	}
	err := json.Unmarshal(result, &read)
	return domainsOf(read.Contents...), err
}

// viewDomains reads what each view asks for, once for a listing. One that cannot be read is given nothing.
type viewDomains struct {
	conn   *Conn
	known  map[string]Domains
	listed []jsontext.Value
}

func (v *viewDomains) of(ctx context.Context, uri string) Domains {
	if domains, known := v.known[uri]; known || uri == "" {
		return domains
	}
	var result jsontext.Value
	_ = v.conn.fetch(ctx, "resources/read", naming(uri), &result)
	domains, _ := ViewDomains(v.conn.Redact(result))
	if domains == nil && v.listed == nil {
		v.listed, _ = v.conn.ListAll(ctx, "resources/list")
	}
	for i := 0; domains == nil && i < len(v.listed); i++ {
		if entry := (viewMeta{}); json.Unmarshal(v.listed[i], &entry) == nil && entry.URI == uri {
			domains = domainsOf(entry)
		}
	}
	v.known = with(v.known, uri, domains)
	return domains
}
