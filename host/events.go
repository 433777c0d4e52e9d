package host

import (
	"iter"
	"sync"
	"time"

	"wicket/host/lsfa"
)

// A Topic names what has changed, so that a screen can load it again.
type Topic string

// The topics.
const (
	Confirmations Topic = "confirmations"
	Policy        Topic = "policy"
	Records       Topic = "records"
)

// pause bounds how often a busy host disturbs a screen.
const pause = 50 * time.Millisecond

// events tells watchers of changes. News of one topic merges, so a slow watcher costs nothing.
type events struct {
	watchers sync.Map // of *watcher
}

type watcher map[Topic]chan struct{}

func (e *events) send(topic Topic) {
	e.watchers.Range(func(w, _ any) bool {
		select {
		case (*w.(*watcher))[topic] <- struct{}{}:
		default:
		}
		return true
	})
}

// Watch yields every topic at once, and then each as it changes, until the request ends or the host locks.
// Meanwhile the owner counts as being at that front, where forms then open.
func (o Owner) Watch(front lsfa.Mode) iter.Seq[Topic] {
	return func(yield func(Topic) bool) {
		defer o.forms.Attend(front)()
		w := watcher{}
		for _, topic := range []Topic{Confirmations, Policy, Records} {
			w[topic] = make(chan struct{}, 1)
			w[topic] <- struct{}{}
		}
		o.host.events.watchers.Store(&w, nil)
		defer o.host.events.watchers.Delete(&w)
		for {
			topic := Confirmations
			select {
			case <-w[Confirmations]:
			case <-w[Policy]:
				topic = Policy
			case <-w[Records]:
				topic = Records
			case <-o.ctx.Done():
				return
			}
			if !yield(topic) {
				return
			}
			if topic == Records {
				time.Sleep(pause)
			}
		}
	}
}
