package redact

// A Secret is a value to hide, and the vault entry that its marker names. Entry must be a valid
// entry name, which needs no escaping in JSON.
type Secret struct{ Entry, Value string }

// A Matcher finds a fixed set of secrets. It is safe for concurrent use, and nil finds nothing.
type Matcher struct{ indexes []*index }

// shapes sorts needles by length, longest first, so that a short one slows only its own pass.
// A needle must be at least width+stride-1 bytes long.
var shapes = [...]struct{ width, stride int }{{8, 16}, {8, 8}, {4, 4}, {3, 2}, {1, 1}}

// NewMatcher matches every value given. One shorter than 8 bytes is matched only as a whole word.
func NewMatcher(secrets []Secret) *Matcher {
	var groups [len(shapes)][]needle
	for _, secret := range secrets {
		for _, n := range needles(secret) {
			for i, shape := range shapes {
				if len(n.text) >= shape.width+shape.stride-1 {
					groups[i] = append(groups[i], n)
					break
				}
			}
		}
	}
	m := &Matcher{}
	for i, group := range groups {
		if len(group) > 0 {
			m.indexes = append(m.indexes, newIndex(group, shapes[i].width, shapes[i].stride))
		}
	}
	return m
}

func (m *Matcher) hasSecrets() bool { return m != nil && len(m.indexes) > 0 }

// scan appends the matches in text, as it stands, in no order.
func (m *Matcher) scan(hits []edit, text []byte) []edit {
	if m.hasSecrets() {
		for _, x := range m.indexes {
			hits = x.scan(hits, text)
		}
	}
	return hits
}
