package catalog

// The host's own tool, which hands a request to the broker of forms, and the server's name that it has.
const (
	OwnServer = "wicket"
	AskTool   = "ask"
	AskAlias  = OwnServer + "__" + AskTool
)

var askListed = Listed{Name: AskTool, Alias: AskAlias, Definition: []byte(`{"name":"` + AskTool + `",` +
	`"description":"Has the owner give a credential, or confirm a sensitive operation, in a local form. Never ask for a password or a key in chat. ` +
	`Call it with no arguments to list the operations, each as a request that is ready to send. You get a status, and never a value.",` +
	`"inputSchema":{"type":"object","properties":{` +
	`"request":{"type":"object","description":"An LSFA request from the list, with your own purpose."},` +
	`"request_id":{"type":"string","description":"In place of request: goes on waiting for an earlier one."}}}}`)}

// HasForms reports whether a view has the tool for forms.
func (v View) HasForms() bool { return v.Server == OwnServer || v.Server == "" && v.Client.Forms }
