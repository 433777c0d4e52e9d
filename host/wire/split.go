package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Limits on a message, in either direction.
const (
	MaxSize  = 32 << 20
	MaxDepth = 200
)

// ErrTooLarge is the refusal of a message past [MaxSize].
var ErrTooLarge = fmt.Errorf("the message is larger than %d MiB", MaxSize>>20)

// Split checks that data is one JSON object within the limits and with no duplicate
// key at any depth, and returns its members, levels deep, in a single pass.
// The values point into data. On an error it returns the members that it had read.
//
// It lets invalid Unicode through, as JavaScript servers cut strings between surrogates.
func Split(data []byte, levels int) (Object, error) {
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	s := splitters.Get().(*splitter)
	s.reset(data)
	defer func() {
		s.reset(nil)
		splitters.Put(s)
	}()
	if s.decoder.PeekKind() != '{' {
		return nil, errors.New("the message is not a JSON object")
	}
	object, err := s.object(levels)
	if err != nil {
		return object, err
	}
	if _, err := s.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return object, errors.New("there is more after the JSON object")
	}
	return object, nil
}

type splitter struct {
	data    []byte
	source  bytes.Buffer // which the decoder reads in place
	decoder jsontext.Decoder
}

var splitters = sync.Pool{New: func() any { return new(splitter) }}

func (s *splitter) reset(data []byte) {
	s.data, s.source = data, *bytes.NewBuffer(data)
	s.decoder.Reset(&s.source, jsontext.AllowInvalidUTF8(true))
}

func (s *splitter) object(levels int) (Object, error) {
	object := make(Object, 0, 4)
	if _, err := s.decoder.ReadToken(); err != nil {
		return nil, err
	}
	for s.decoder.PeekKind() != '}' {
		name, err := s.decoder.ReadToken()
		if err != nil {
			return object, err
		}
		member := Member{Name: name.String()}
		start := s.decoder.InputOffset()
		if levels > 1 && s.decoder.PeekKind() == '{' {
			member.Members, err = s.object(levels - 1)
		} else {
			err = s.skip()
		}
		if err != nil {
			return object, err
		}
		member.Value = bytes.TrimLeft(s.data[start:s.decoder.InputOffset()], ": \t\r\n")
		object = append(object, member)
	}
	_, err := s.decoder.ReadToken()
	return object, err
}

// skip is Decoder.SkipValue with a limit on nesting.
func (s *splitter) skip() error {
	for outer := s.decoder.StackDepth(); ; {
		if _, err := s.decoder.ReadToken(); err != nil {
			return err
		}
		switch depth := s.decoder.StackDepth(); {
		case depth > MaxDepth:
			return fmt.Errorf("the message is nested more than %d deep", MaxDepth)
		case depth == outer:
			return nil
		}
	}
}
