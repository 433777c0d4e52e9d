//go:build desktop && !linux

package desktop

import (
	"context"
	"crypto/rand"

	wailsruntime "github.com/wailsapp/wails/v2/pkg/runtime"
)

// deliverNotices posts notices until ctx ends. macOS allows that only to an
// application bundle.
func (w *window) deliverNotices(ctx context.Context) {
	if wailsruntime.InitializeNotifications(w.app) != nil {
		return
	}
	wailsruntime.OnNotificationResponse(w.app, func(r wailsruntime.NotificationResult) {
		if r.Error == nil && r.Response.ActionIdentifier == "DEFAULT_ACTION" {
			w.Show()
		}
	})
	for {
		select {
		case <-ctx.Done():
			return
		case n := <-w.notices:
			// macOS asks the owner the first time, and remembers the answer.
			if allowed, _ := wailsruntime.RequestNotificationAuthorization(w.app); allowed {
				_ = wailsruntime.SendNotification(w.app, wailsruntime.NotificationOptions{ID: rand.Text(), Title: n.title, Body: n.body})
			}
		}
	}
}
