package importer

import "testing"

// Placeholders are in order, apart, named and within their text, which is what splicing values in relies on.
func FuzzPlaceholders(f *testing.F) {
	f.Add(`--key=${env:A:-b} $TOKEN ${input:c}${/} <your-key> {{ d }} /path/to/e sk-xxxx …`)
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, p := range placeholders(text) {
			if p.start < end || p.end <= p.start || p.end > len(text) || p.name == "" {
				t.Fatalf("%q has %+v, after one that ends at %d", text, p, end)
			}
			end = p.end
		}
	})
}

// What is taken for a secret is a named part of its text, and never an empty one.
func FuzzScan(f *testing.F) {
	f.Add("Authorization", "Bearer kq7Zx0Vb3nT9wLr2Yc8Hd5Fm")
	f.Add("", `--env=PASSWORD=a;b postgres://u:p@ss@h/d?token=c {"api_key":"d"}`)
	f.Add(inCurlUser, `-u"a:b" ; ssh h "mysql -p'c' -p''" -p`)
	f.Add("", `"Key: Token "`)
	f.Add(script, `TOKEN="" run --secret 'e' "X-Api-Key: Token f"`)
	f.Fuzz(func(t *testing.T, name, text string) {
		for _, found := range scan(name, text) {
			if found.start < 0 || found.end <= found.start || found.end > len(text) {
				t.Fatalf("%q in %q has %+v", text, name, found)
			}
		}
	})
}
