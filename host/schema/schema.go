// Package schema checks raw JSON against the JSON Schemas that servers publish.
//
// It is never stricter than the server would be, and a schema can make it read
// no file or URL.
package schema

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A Schema is a compiled JSON Schema. It may be used concurrently.
type Schema struct{ compiled *jsonschema.Schema }

// Before 2019, drafts let a validator enforce `format`. Servers each do so in their
// own way, so here it is an annotation in every draft.
var formats = strings.Fields(`date date-time duration email hostname ipv4 ipv6 iri iri-reference json-pointer
	period relative-json-pointer semver time uri uri-reference uri-template uuid`)

// Compile compiles a schema. One that names no draft is 2020-12, as MCP says.
func Compile(document jsontext.Value) (*Schema, error) {
	const url = "wicket:///schema"
	decoded, err := decode(document)
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(nil)
	compiler.UseRegexpEngine(compilePattern)
	for _, name := range formats {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(any) error { return nil }})
	}
	if err := compiler.AddResource(url, decoded); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(url)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, explain(invalid.Err, true)
	} else if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("it refers to %.200q, and Wicket fetches no schemas", load.URL)
	}
	return &Schema{compiled}, err
}

// Declares reports whether the schema names a property at its top level.
func (s *Schema) Declares(property string) bool { return s.compiled.Properties[property] != nil }

// Check returns what is wrong with value, or nil. The error may quote the value.
func (s *Schema) Check(value jsontext.Value) error { return s.check(value, true) }

// CheckDiscreetly is Check for a value that may hold a secret: it says only where the fault is.
func (s *Schema) CheckDiscreetly(value jsontext.Value) error { return s.check(value, false) }

func (s *Schema) check(value jsontext.Value, quote bool) error {
	decoded, err := decode(value)
	if err != nil {
		return err
	}
	return explain(s.compiled.Validate(decoded), quote)
}

// explain turns the validator's tree of causes into one line, from its first few leaves.
func explain(err error, quote bool) error {
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	var faults []string
	var collect func(*jsonschema.ValidationError)
	collect = func(fault *jsonschema.ValidationError) {
		for _, cause := range fault.Causes {
			collect(cause)
		}
		if len(fault.Causes) > 0 || len(faults) == 3 {
			return
		}
		text := strings.Replace(fault.Error(), "at '': ", "", 1)
		if !quote || len(text) > 500 {
			_, where, _ := strings.Cut(fault.SchemaURL, "#")
			text = "it fails the schema at " + where + "/" + strings.Join(fault.ErrorKind.KeywordPath(), "/")
		}
		faults = append(faults, text)
	}
	collect(root)
	return errors.New(strings.Join(faults, "; "))
}

// compilePattern prefers Go's engine, which takes linear time. Schemas made from
// JavaScript types often look ahead, which only a backtracking engine can do.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if linear, err := regexp.Compile(pattern); err == nil {
		return linear, nil
	}
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = 250 * time.Millisecond
	return backtracking{compiled}, nil
}

type backtracking struct{ *regexp2.Regexp }

func (b backtracking) MatchString(text string) bool {
	matched, err := b.Regexp.MatchString(text)
	return matched && err == nil
}

func decode(value jsontext.Value) (any, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowInvalidUTF8(true))
	return decodeNext(decoder)
}

// decodeNext keeps numbers exact, and refuses those whose exact arithmetic would take unbounded time.
func decodeNext(decoder *jsontext.Decoder) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		number := token.String()
		if e := strings.IndexAny(number, "eE"); len(number) > 1000 || e >= 0 && len(strings.TrimLeft(number[e+1:], "+-0")) > 3 {
			return nil, errors.New("a number has over 1,000 digits or an exponent over 999")
		}
		return stdjson.Number(number), nil
	case 't', 'f':
		return token.Bool(), nil
	case '[':
		array := []any{}
		for err == nil && decoder.PeekKind() != ']' {
			var element any
			element, err = decodeNext(decoder)
			array = append(array, element)
		}
		return array, closeValue(decoder, err)
	case '{':
		object := map[string]any{}
		for err == nil && decoder.PeekKind() != '}' {
			if token, err = decoder.ReadToken(); err == nil {
				name := token.String()
				object[name], err = decodeNext(decoder)
			}
		}
		return object, closeValue(decoder, err)
	}
	return nil, nil
}

func closeValue(decoder *jsontext.Decoder, err error) error {
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}
