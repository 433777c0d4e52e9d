package gateway

import (
	"crypto/rand"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/upstream"
	"wicket/host/wire"
)

// admitQuestions records questions as about to be sent, unless the client has not said that it can answer one.
func admitQuestions(capabilities jsontext.Value, questions []upstream.Question) error {
	declared, _ := wire.Split(capabilities, 2)
	for _, question := range questions {
		needed := wire.Questions[question.Method]
		capability := declared.Find(needed)
		if capability.Value == nil {
			return fmt.Errorf("the client does not support %s", needed)
		}
		params, _ := wire.Split(question.Params, 1)
		links := capability.Members.Find("url").Value != nil
		forms := capability.Members.Find("form").Value != nil || !links // a client that names no mode takes forms
		switch link := opensLink(question, params); {
		case link && !links:
			return fmt.Errorf("the client does not support %s by URL", needed)
		case !link && !forms:
			return fmt.Errorf("the client supports %s only by URL", needed)
		}
	}
	for _, question := range questions {
		if err := question.Sending(); err != nil {
			return err
		}
	}
	return nil
}

func opensLink(question upstream.Question, params wire.Object) bool {
	return question.Method == "elicitation/create" && params.Text("mode") == "url"
}

// legacyRequest returns a question as a legacy client takes it. That refuses a link with no id, which a modern server does not give.
func legacyRequest(id jsontext.Value, question upstream.Question) []byte {
	params, _ := wire.Split(question.Params, 1)
	if opensLink(question, params) && params.Find("elicitationId").Value == nil {
		params = params.With("elicitationId", wire.Quote(rand.Text()))
	}
	return wire.Request(id, question.Method, params)
}
