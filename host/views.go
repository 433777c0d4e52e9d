package host

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"wicket/host/agent"
	"wicket/host/browser"
	"wicket/host/gate"
	"wicket/host/upstream"
	"wicket/host/views"
	"wicket/store"
)

func (h *Host) serveRelay(w http.ResponseWriter, r *http.Request) {
	if s := h.spell.Load(); s != nil {
		s.views.ServeHTTP(w, r)
	} else {
		http.NotFound(w, r)
	}
}

// A ViewSource names the call to open a view of: a record, or a tool that a chat or else the owner calls.
type ViewSource struct {
	Record int64  `json:"record,omitzero"`
	Server string `json:"server,omitzero"`
	Tool   string `json:"tool,omitzero"`
	Chat   string `json:"chat,omitzero"`
	Page   string `json:"page"` // the origin of the page that will frame it
}

// An OpenView is a view that is ready to be framed. That of a record comes with its call.
type OpenView struct {
	views.Shown
	Mode      string `json:"mode"` // where no model has a say
	Arguments string `json:"arguments,omitzero"`
	Result    string `json:"result,omitzero"`
}

// OpenView loads a view.
func (o Owner) OpenView(in ViewSource) (open OpenView, err error) {
	if own := o.host.URL(); own == "" || !slices.Contains([]string{own, strings.Replace(own, "127.0.0.1", "localhost", 1)}, in.Page) {
		return open, errors.New("only Wicket's own page can show a view")
	}
	from := views.Caller{Chat: in.Chat, Session: func() (*upstream.Session, func()) { return o.console.Use(o.life, ownerName) }}
	caller := ownerName
	if in.Chat != "" {
		chat, err := o.chats.Open(in.Chat)
		if err != nil {
			return open, err
		}
		caller, from.Session = agent.ChatName, chat.Session
	} else if in.Record != 0 {
		record, err := o.recordWithView(in.Record)
		if err != nil {
			return open, err
		}
		caller, in.Server, in.Tool, open.Arguments, open.Result = record.Caller, record.Server, record.Tool, string(record.Arguments), string(record.Result)
		from.Session = preferring(o.gate.SessionOf(record.Seq), from.Session)
	}
	if client, known := o.catalog.Clients.Get(caller); known {
		from.TokenHash = client.TokenHash
	} else if caller != ownerName {
		return open, fmt.Errorf("client %s has been removed, and its views with it", caller)
	}
	v, err := o.views.Open(o.ctx, from, in.Server, in.Tool, in.Page)
	if err != nil {
		return open, err
	}
	open.Shown, open.Mode = v.Shown, views.Mode(v.DisplayMode, "", o.chatSettings().Display)
	return open, nil
}

func (o Owner) recordWithView(seq int64) (store.Record, error) {
	record, err := o.vault.Record(seq)
	if err == nil && (len(record.Result) == 0 || record.Outcome == store.Damaged) {
		return store.Record{}, errors.New("this record has no view")
	}
	return record, err
}

// ResultForView returns the result that a record keeps for its view, to show where that cannot be opened.
func (o Owner) ResultForView(in ViewSource) (string, error) {
	record, err := o.recordWithView(in.Record)
	return string(record.Result), err
}

// preferring gives a view the process that answered its call, for as long as that lasts.
func preferring(first *upstream.Session, other func() (*upstream.Session, func())) func() (*upstream.Session, func()) {
	return func() (*upstream.Session, func()) {
		if first != nil && first.Life.Err() == nil {
			return first, func() {}
		}
		return other()
	}
}

// A ViewMessage is the input of each operation on an open view. Each uses only some of it.
type ViewMessage struct {
	ID       string `json:"id"`
	Call     string `json:"call,omitzero"`
	Method   string `json:"method,omitzero"`
	Params   string `json:"params,omitzero"`
	Text     string `json:"text,omitzero"`
	Revision int64  `json:"revision,omitzero"`
	URL      string `json:"url,omitzero"`
	Name     string `json:"name,omitzero"`
	Data     []byte `json:"data,omitzero"`
}

func (o Owner) onView(id string, do func(*views.View) error) error {
	v, err := o.views.Find(id)
	if err != nil {
		return err
	}
	return do(v)
}

// RequestFromView starts a view's request, and returns what there is for the view by then.
func (o Owner) RequestFromView(in ViewMessage) (news []views.News, err error) {
	v, err := o.views.Find(in.ID)
	if err == nil {
		err = v.Request(in.Call, in.Method, []byte(in.Params))
	}
	if err != nil {
		return nil, err
	}
	return v.Collect(), nil
}

// ViewIDs names a page's open views.
type ViewIDs struct {
	IDs []string `json:"ids"`
}

// CollectForViews returns what there is for each view. One that has been closed is left out.
func (o Owner) CollectForViews(in ViewIDs) (map[string][]views.News, error) {
	news := map[string][]views.News{}
	for _, id := range in.IDs {
		if v, err := o.views.Find(id); err == nil {
			news[id] = v.Collect()
		}
	}
	return news, nil
}

// CancelFromView gives up a view's request.
func (o Owner) CancelFromView(in ViewMessage) error {
	return o.onView(in.ID, func(v *views.View) error { v.Cancel(in.Call); return nil })
}

// SetViewContext takes what a view wants its chat's model to know.
func (o Owner) SetViewContext(in ViewMessage) error {
	return o.onView(in.ID, func(v *views.View) error { return v.SetContext(in.Text) })
}

// ConsumedByView takes a view's word that it has shown a derived result.
func (o Owner) ConsumedByView(in ViewMessage) error {
	return o.onView(in.ID, func(v *views.View) error { v.Consumed(in.Revision); return nil })
}

// CloseView ends a view.
func (o Owner) CloseView(in ViewMessage) error {
	return o.onView(in.ID, func(v *views.View) error { v.Close(); return nil })
}

// OpenLink opens an address that the owner has read and agreed to, from a view or a chat, in their browser.
func (o Owner) OpenLink(in ViewMessage) error { return browser.Open(o.Settings().Browser, in.URL) }

// NameForView returns the name that a view's file would be saved under, for the owner to agree to.
func (o Owner) NameForView(in ViewMessage) (string, error) { return views.FileName(in.Name), nil }

// SaveFromView saves a file that the owner has agreed to, and returns its path.
func (o Owner) SaveFromView(in ViewMessage) (path string, err error) {
	err = o.onView(in.ID, func(v *views.View) error {
		record := &store.Record{Profile: gate.WebUI, Caller: gate.ViewName, Server: v.Server, Tool: "ui/download-file", Outcome: store.OK, Detail: views.FileName(in.Name)}
		if err := o.gate.Write(record, false); err != nil {
			return err
		}
		path, err = views.Save(in.Name, in.Data)
		return err
	})
	return path, err
}
