package host

import (
	"context"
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
	Chats         Topic = "chats"
	Views         Topic = "views"
	Runs          Topic = "runs"
)

// pause bounds how often a busy host disturbs a screen with one topic.
var pause = map[Topic]time.Duration{Confirmations: 0, Policy: 0, Views: 0, Records: 50 * time.Millisecond, Chats: 30 * time.Millisecond, Runs: 100 * time.Millisecond}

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
		o.news()(yield)
	}
}

// news is Watch for one who is at no front.
func (o Owner) news() iter.Seq[Topic] {
	return func(yield func(Topic) bool) {
		ctx, stop := context.WithCancel(o.ctx)
		defer stop()
		w, news := watcher{}, make(chan Topic)
		for topic := range pause {
			w[topic] = make(chan struct{}, 1)
			w[topic] <- struct{}{}
			go pace(ctx, topic, w[topic], news)
		}
		o.host.events.watchers.Store(&w, nil)
		defer o.host.events.watchers.Delete(&w)
		for {
			select {
			case topic := <-news:
				if !yield(topic) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

func pace(ctx context.Context, topic Topic, changed <-chan struct{}, news chan<- Topic) {
	for ; ; time.Sleep(pause[topic]) {
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
		select {
		case news <- topic:
		case <-ctx.Done():
		}
	}
}
