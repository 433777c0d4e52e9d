package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"wicket/host/gate"
	"wicket/host/redact"
	"wicket/store"
)

// ChatName is the caller of every chat's tool calls. It is a client's name, which gives chat its pools and grants.
const ChatName = "chat"

// A Heading is what is known of a chat without its messages.
type Heading struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Model   string    `json:"model"`
	Mode    string    `json:"mode"`
	Updated time.Time `json:"updated"`
}

// ChatOptions are what chats need from the host.
type ChatOptions struct {
	Gate     *gate.Gate
	Reach    func(model string) (*Endpoint, error)
	MaxSteps func() int
	Display  func(tools, suggested string) string
	Tools    func(chat string) []Tool // the host's own
	Aside    func(chat string) string // what its views want the model to know
	Changed  func()                   // must not block
}

// Chats are the owner's conversations, in one unlocked spell of the host. Their methods may be called concurrently.
type Chats struct {
	ChatOptions
	life     context.Context
	vault    *store.Vault
	headings store.Archive[Heading]
	busy     sync.WaitGroup
	indexing sync.Once

	mu    sync.Mutex
	open  map[string]*Chat
	words map[string]indexed // by chat; it lives only in memory
}

// NewChats returns the chats of a vault. Every turn ends with life.
func NewChats(life context.Context, vault *store.Vault, options ChatOptions) *Chats {
	return &Chats{
		ChatOptions: options, life: life, vault: vault, headings: store.NewArchive[Heading](vault, "chat").Called("the list of chats"),
		open: map[string]*Chat{}, words: map[string]indexed{},
	}
}

// Wait returns once every turn has stored how it ended. Call it after life has.
func (cs *Chats) Wait() {
	cs.mu.Lock()
	cs.open = nil
	cs.mu.Unlock()
	cs.busy.Wait()
}

func (cs *Chats) messagesOf(heading Heading) store.Archive[Message] {
	id := heading.ID
	return store.NewArchive[Message](cs.vault, "chat "+id).Called(fmt.Sprintf("the chat %.60q", heading.Title))
}

// New returns a chat that is stored with its first message.
func (cs *Chats) New(model, mode string) (*Chat, error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return cs.hold(Heading{ID: strings.ToLower(rand.Text()[:16]), Model: model, Mode: mode}, nil)
}

// Open returns a chat.
func (cs *Chats) Open(id string) (*Chat, error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c := cs.open[id]; c != nil {
		return c, nil
	}
	heading, found, err := cs.headings.Get(id)
	if err != nil || !found {
		return nil, cmp.Or(err, errors.New("there is no such chat; it may have been deleted"))
	}
	messages, err := cs.messagesOf(heading).All()
	if err != nil {
		return nil, err
	}
	if n := len(messages); n > 0 && messages[n-1].Role == User { // a crash came before any answer
		messages = append(messages, Message{Role: Notice, Text: errInterrupted.Error(), Time: heading.Updated})
	}
	return cs.hold(heading, settled(messages, "turn"))
}

// hold is called with cs.mu held.
func (cs *Chats) hold(heading Heading, messages []Message) (*Chat, error) {
	if cs.open == nil {
		return nil, context.Cause(cs.life)
	}
	if heading.Mode != ToolOnly {
		heading.Mode = Normal
	}
	c := &Chat{chats: cs, heading: heading}
	c.vault, c.changed, c.messages = cs.vault, cs.Changed, messages
	c.changes = func(at int, messages []Message) (changes []store.Change) {
		// The message before may have been settled only in memory.
		for i := max(0, at-1); i <= at; i++ {
			if i == at || messages[at].Role != Assistant {
				changes = append(changes, cs.messagesOf(heading).Put(strconv.Itoa(i), messages[i]))
			}
		}
		return append(changes, c.touch())
	}
	cs.open[heading.ID] = c
	return c, nil
}

func (c *Chat) touch() store.Change {
	c.chats.mu.Lock()
	defer c.chats.mu.Unlock()
	c.heading.Updated = time.Now().UTC()
	return c.chats.headings.Put(c.heading.ID, c.heading)
}

func (c *Chat) truncate(end int) error {
	messages, archive := c.all(), c.chats.messagesOf(c.Page(0).Heading)
	changes := []store.Change{archive.Put(strconv.Itoa(end-1), messages[end-1]), c.touch()}
	for i := end; i < len(messages); i++ {
		changes = append(changes, archive.Delete(strconv.Itoa(i)))
	}
	if err := c.vault.Commit(nil, changes...); err != nil {
		return err
	}
	c.replace(messages[:end])
	return nil
}

// Set changes whichever of a chat's title, model and mode are given. A turn that is running keeps its own.
func (c *Chat) Set(to Heading) error {
	to.Title = string(redact.Text([]byte(to.Title), c.chats.Gate.Entries.Every()...))
	c.chats.mu.Lock()
	c.heading.Title, c.heading.Model, c.heading.Mode = cmp.Or(to.Title, c.heading.Title), cmp.Or(to.Model, c.heading.Model), cmp.Or(to.Mode, c.heading.Mode)
	c.chats.mu.Unlock()
	defer c.chats.Changed()
	return c.vault.Commit(nil, c.touch())
}

// Delete destroys a chat.
func (cs *Chats) Delete(id string) error {
	cs.drop(id)
	defer cs.Changed()
	return cs.vault.Commit(nil, cs.headings.Delete(id), cs.messagesOf(Heading{ID: id}).Clear())
}

// drop stops a chat, and forgets what memory has of it.
func (cs *Chats) drop(id string) {
	cs.mu.Lock()
	c := cs.open[id]
	delete(cs.open, id)
	delete(cs.words, id)
	cs.mu.Unlock()
	if c != nil {
		c.Stop()
	}
}
