package mcplet

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// AuthKey is where a host puts an [Assertion] in a call's _meta (§7.3).
const AuthKey = "mcplet_auth"

// The variables that tell a backend where to have an assertion verified.
const (
	VerifyURLVariable   = "MCPLET_VERIFY_URL"
	VerifyTokenVariable = "MCPLET_VERIFY_TOKEN"
)

// An Assertion is the owner's passkey signature over one call. Its binary fields are base64url without padding.
type Assertion struct {
	Type              string `json:"type"` // "passkey_assertion"
	Challenge         string `json:"challenge"`
	ClientDataJSON    string `json:"clientDataJSON"`
	AuthenticatorData string `json:"authenticatorData"`
	Signature         string `json:"signature"`
	UserHandle        string `json:"userHandle"`
}

// A Verdict is the reply of /auth/verify-assertion.
type Verdict struct {
	Verified bool `json:"verified"`
}

// The transport is not the default one, which would follow a proxy variable.
var verifier = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 10 * time.Second}

// Verify asks the host whether the call's assertion is good, for this tool and these
// arguments. It says yes only once. Any failure is an [*Error], and the tool must not act.
func Verify(ctx context.Context, req *mcp.CallToolRequest) error {
	assertion, _ := req.Params.Meta[AuthKey].(map[string]any)
	if assertion == nil {
		return Errorf(AuthRequired, "%s needs the owner's passkey, and the call has no assertion", req.Params.Name)
	}
	question := maps.Clone(assertion)
	question["tool"], question["arguments"] = req.Params.Name, jsontext.Value("{}")
	if len(req.Params.Arguments) > 0 {
		question["arguments"] = jsontext.Value(req.Params.Arguments)
	}
	verdict, err := ask(ctx, question)
	if err != nil {
		return Errorf(ServiceUnavailable, "the assertion could not be verified: %v", err)
	}
	if !verdict.Verified {
		return Errorf(AuthFailed, "the assertion is not good for this call")
	}
	return nil
}

func ask(ctx context.Context, question map[string]any) (verdict Verdict, err error) {
	url := os.Getenv(VerifyURLVariable)
	if url == "" {
		return verdict, fmt.Errorf("%s is not set", VerifyURLVariable)
	}
	body, err := json.Marshal(question)
	if err != nil {
		return verdict, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return verdict, err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv(VerifyTokenVariable))
	request.Header.Set("Content-Type", "application/json")
	response, err := verifier.Do(request)
	if err != nil {
		return verdict, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return verdict, fmt.Errorf("the host answered %s", response.Status)
	}
	err = json.UnmarshalRead(response.Body, &verdict)
	return verdict, err
}
