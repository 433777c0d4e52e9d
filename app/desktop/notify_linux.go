//go:build desktop

package desktop

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
)

// deliverNotices posts notices until ctx ends or the session bus goes away.
//
// Wails' own notifications will not do here: they launch a bus where there is none,
// and report a dismissal as a click, which would raise the window over the owner's work.
func (w *window) deliverNotices(ctx context.Context) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return
	}
	defer bus.Close()
	if bus.Auth(nil) != nil || bus.Hello() != nil ||
		bus.AddMatchSignal(dbus.WithMatchSender(notifications), dbus.WithMatchInterface(notifications)) != nil {
		return
	}
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)

	// Signals tell of every program's notifications, so remember the latest of ours.
	const remembered = 256
	var ours []uint32
	for {
		select {
		case <-ctx.Done():
			return
		case n := <-w.notices:
			if id, err := post(ctx, bus, n); err == nil {
				ours = append(ours[max(0, len(ours)-remembered+1):], id)
			}
		case s, open := <-signals:
			if !open {
				return
			}
			var id uint32
			var action string
			if s.Name == notifications+".ActionInvoked" && dbus.Store(s.Body, &id, &action) == nil && slices.Contains(ours, id) {
				w.Show()
			}
		}
	}
}

func post(ctx context.Context, bus *dbus.Conn, n notice) (id uint32, err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	service := bus.Object(notifications, notificationsPath)

	var capabilities []string
	if err := service.CallWithContext(ctx, notifications+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return 0, err
	}
	if slices.Contains(capabilities, "body-markup") {
		n.body = strings.ReplaceAll(n.body, "&", "&amp;")
	}
	// Some services turn a notification with actions that they cannot show into a dialog.
	var actions []string
	if slices.Contains(capabilities, "actions") {
		actions = []string{"default", "Open Wicket"}
	}
	const replacesNone, defaultTimeout = uint32(0), int32(-1)
	err = service.CallWithContext(ctx, notifications+".Notify", 0,
		"Wicket", replacesNone, "dialog-password", n.title, n.body, actions, map[string]dbus.Variant{}, defaultTimeout).Store(&id)
	return id, err
}
