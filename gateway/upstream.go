package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/sandboa/sandboa/gateway/internal/link"
	"github.com/sandboa/sandboa/gateway/internal/stdio"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

const (
	listTimeout, extrasTimeout = 30 * time.Second, 5 * time.Second
	// updateWait is how long a listing waits for a server's restart or its new list.
	updateWait     = 2 * time.Second
	firstRetry     = time.Second
	longestRetry   = time.Minute
	maxListedTools = 100_000
	// After a burst, updates are spaced out, since a server may announce changes without end.
	updateBurst, updateInterval = 10, 250 * time.Millisecond
)

// upstream is one server through all its restarts. One goroutine, supervise, connects and lists.
type upstream struct {
	client  *Client
	server  Server
	secrets secrets
	log     *slog.Logger
	wake    chan struct{}
	// credentials outlast a link, as a login does.
	credentials *credentials
	// listPath is the file of the remembered list, which recalled reads once, if it is needed.
	listPath string
	recalled func() *toolList
	prompts  atomic.Pointer[[]prompt]

	lock       sync.Mutex
	link       *link.Link
	listed     *toolList // nil until the server has listed its tools
	queued     *update   // asked for, and not begun
	latest     *update
	retryAt    time.Time
	retryAfter time.Duration
}

// toolList is one of a server's lists. It never changes.
type toolList struct {
	instructions string // the server's
	definitions  []rawjson.Value
	tools        []*tool.Tool
	byName       map[string]*tool.Tool
	qualified    func() []*tool.Tool
}

func (u *upstream) newToolList(definitions []rawjson.Value, instructions string) *toolList {
	list := &toolList{definitions: definitions, instructions: instructions, byName: map[string]*tool.Tool{}}
	for _, definition := range definitions {
		if t := u.newTool(definition); t != nil && list.byName[t.Name] == nil {
			t.SourceInstructions = instructions
			list.tools, list.byName[t.Name] = append(list.tools, t), t
		}
	}
	list.qualified = sync.OnceValue(func() (tools []*tool.Tool) {
		for _, t := range list.tools {
			t = t.Clone()
			t.Qualified = true
			tools = append(tools, t)
		}
		return tools
	})
	return list
}

// update is one round of connecting, if need be, and listing.
type update struct {
	patience time.Time // until when a listing waits for it
	slow     sync.Once
	done     chan struct{}
	link     *link.Link
	err      error
}

func (u *update) over() bool {
	select {
	case <-u.done:
		return true
	default:
		return false
	}
}

func newUpstream(c *Client, server Server, options ClientOptions) *upstream {
	u := &upstream{client: c, server: server, log: c.log.With("server", server.Name), wake: make(chan struct{}, 1)}
	u.credentials = newCredentials(server, options.LoginDir)
	u.secrets = u.credentials.secrets
	u.listPath = rememberedPath(options.CacheDir, server)
	u.recalled = sync.OnceValue(func() *toolList {
		if definitions := recallList(u.listPath); definitions != nil {
			return u.newToolList(definitions, "")
		}
		return nil
	})
	if server.Err != nil {
		u.log.Warn("MCP server is not started", "error", server.Err)
	}
	u.request(options.StartWait)
	c.workers.Go(u.supervise)
	return u
}

// request queues an update. The caller holds the lock.
func (u *upstream) request(patience time.Duration) *update {
	if u.queued == nil {
		u.queued = &update{patience: time.Now().Add(patience), done: make(chan struct{})}
		if u.latest != nil && u.latest.patience.After(u.queued.patience) {
			u.queued.patience = u.latest.patience
		}
		u.latest = u.queued
		u.wake <- struct{}{}
	}
	return u.queued
}

func (u *upstream) listChanged() {
	u.lock.Lock()
	defer u.lock.Unlock()
	u.request(updateWait)
}

// revive connects again to a server whose tools are unknown, or may have changed unheard.
func (u *upstream) revive() {
	u.lock.Lock()
	defer u.lock.Unlock()
	unheard := u.server.URL != "" && (!u.link.Usable() || u.link.Deaf())
	if (u.listed == nil || unheard) && u.latest.over() && (time.Now().After(u.retryAt) || u.credentials.loggedInSince()) {
		u.request(updateWait)
	}
}

// settle waits, for a while, for the update in progress.
func (u *upstream) settle(ctx context.Context) {
	u.lock.Lock()
	latest := u.latest
	u.lock.Unlock()
	select {
	case <-latest.done:
	case <-ctx.Done():
	case <-u.client.life.Done():
	case <-time.After(time.Until(latest.patience)):
		if !latest.over() {
			latest.slow.Do(func() { u.log.Warn("MCP server is slow to answer; going on without waiting for it") })
		}
	}
}

// knownTools returns the server's latest list, or else the remembered one, or else nil.
func (u *upstream) knownTools() *toolList {
	if listed := u.latestList(); listed != nil {
		return listed
	}
	return u.recalled()
}

func (u *upstream) latestList() *toolList {
	u.lock.Lock()
	defer u.lock.Unlock()
	return u.listed
}

func (u *upstream) supervise() {
	pace := rate.NewLimiter(rate.Every(updateInterval), updateBurst)
	for pace.Wait(u.client.life) == nil {
		select {
		case <-u.client.life.Done():
			return
		case <-u.wake:
		}
		u.lock.Lock()
		current, l := u.queued, u.link
		u.queued = nil
		u.lock.Unlock()

		current.link, current.err = u.refresh(l)
		u.lock.Lock()
		if current.err == nil {
			u.retryAfter = 0
		}
		u.retryAfter = min(max(2*u.retryAfter, firstRetry), longestRetry)
		u.retryAt = time.Now().Add(u.retryAfter)
		u.lock.Unlock()
		close(current.done)
	}
}

func (u *upstream) refresh(l *link.Link) (_ *link.Link, err error) {
	if u.server.Err != nil {
		return nil, u.server.Err
	}
	if !l.Usable() || l.Deaf() {
		l.Retire()
		u.credentials.helper.forget()
		if l, err = link.Dial(u.client.life, u.linkOptions()); err != nil {
			u.warn("MCP server is unavailable", err, l)
			return nil, err
		}
		u.lock.Lock()
		u.link = l
		u.lock.Unlock()
		u.log.Debug("MCP server is connected", "protocol", l.Revision())
	}
	definitions, err := u.list(l)
	if err != nil {
		u.warn("MCP server did not list its tools", err, l)
		return l, err
	}
	u.adopt(definitions, u.secrets.scrub(l.Instructions()))
	return l, nil
}

func (u *upstream) linkOptions() link.Options {
	server := u.server
	chatter := func(line string) {
		if u.log.Enabled(u.client.life, slog.LevelDebug) {
			u.log.Debug("MCP server wrote", "text", u.secrets.scrub(line))
		}
	}
	return link.Options{
		Command: stdio.Command{Program: server.Command, Args: server.Args, Env: server.Env, Dir: server.Dir, Chatter: chatter},
		URL:     server.URL, Credentials: u.credentials,
		Name: server.Name, Offers: u.client.offers.await(u.client.life),
		Client: implementation(), Workers: &u.client.workers, ListChanged: u.listChanged,
		Lost: func(l *link.Link, err error) {
			u.warn("MCP server was lost; it is reconnected on its next use", err, l)
		},
	}
}

func (u *upstream) warn(message string, err error, l *link.Link) {
	if u.client.life.Err() != nil {
		return
	}
	attributes := []any{"error", u.secrets.explain(err)}
	if words := l.LastWords(); words != "" {
		attributes = append(attributes, "stderr", u.secrets.scrub(words))
	}
	u.log.Warn(message, attributes...)
}

func (u *upstream) list(l *link.Link) ([]rawjson.Value, error) {
	ctx, cancel := context.WithTimeout(u.client.life, listTimeout)
	defer cancel()
	definitions := []rawjson.Value{}
	for definition, err := range l.Items(ctx, link.Tools) {
		if isUnknownMethod(err) {
			break // it has only prompts or resources
		}
		if err != nil {
			return nil, err
		}
		if len(definitions) == maxListedTools {
			return nil, fmt.Errorf("it lists more than %d tools", maxListedTools)
		}
		definitions = append(definitions, slices.Clone(definition)) // the rest of the message need not stay
	}
	// A server that is slow over these must not keep its tools from the client.
	ctx, cancel = context.WithTimeout(ctx, extrasTimeout)
	defer cancel()
	u.updatePrompts(ctx, l)
	return withResourceTools(ctx, l, definitions), nil
}

func (u *upstream) adopt(definitions []rawjson.Value, instructions string) {
	// Only this goroutine writes the list.
	if u.listed != nil && u.listed.instructions == instructions && slices.EqualFunc(u.listed.definitions, definitions, slices.Equal) {
		return
	}
	if u.listPath != "" {
		if err := rememberList(u.listPath, definitions, u.secrets); err != nil {
			u.log.Debug("MCP server's tool list is not remembered", "error", err)
		}
	}
	list := u.newToolList(definitions, instructions)
	u.lock.Lock()
	u.listed = list
	u.lock.Unlock()
	u.client.announce()
}

// connection returns a usable link, and waits for a new one if it must.
func (u *upstream) connection(ctx context.Context) (*link.Link, error) {
	u.lock.Lock()
	l, awaited := u.link, u.latest
	if l.Usable() {
		u.lock.Unlock()
		return l, nil
	}
	if awaited.over() {
		awaited = u.request(updateWait)
	}
	u.lock.Unlock()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-u.client.life.Done():
		return nil, errClientClosed
	case <-awaited.done:
	}
	if awaited.link == nil {
		return nil, fmt.Errorf("MCP server %s is unavailable, so the tool was not called: %s", u.server.Name, u.secrets.explain(awaited.err))
	}
	return awaited.link, nil
}

// call returns a tool's result envelope, which must be released.
// It tries again only when the server certainly did not take the request.
func (u *upstream) call(ctx context.Context, t *tool.Tool, arguments json.RawMessage) (link.Answer, error) {
	ctx, cancel := u.server.withTimeout(ctx)
	defer cancel()
	for retried := false; ; retried = true {
		l, err := u.connection(ctx)
		if err != nil {
			return link.Answer{}, err
		}
		// The gate judged the tool as it was listed, perhaps long ago.
		if now := u.knownTools().byName[t.Name]; now != nil && now.Default.Action > t.Default.Action {
			return link.Answer{}, fmt.Errorf("the tool was not called, since %s now; that applies from the next script", now.Default.Reason)
		}
		envelope, fate, err := u.callTraced(ctx, l, t.Name, arguments)
		switch {
		case err == nil:
			return envelope, nil
		case ctx.Err() != nil:
			return link.Answer{}, context.Cause(ctx)
		case u.client.life.Err() != nil:
			return link.Answer{}, errClientClosed
		case fate == link.Answered:
			return link.Answer{}, errors.New(u.secrets.explain(err))
		case fate == link.MaybeDelivered:
			return link.Answer{}, fmt.Errorf("MCP server %s failed during the call, which may have had its effect and was not repeated: %s",
				u.server.Name, u.secrets.explain(err))
		case retried:
			return link.Answer{}, fmt.Errorf("MCP server %s is unavailable, so the tool was not called: %s", u.server.Name, u.secrets.explain(err))
		}
	}
}
