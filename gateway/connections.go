package gateway

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// connectionsPerSession bounds the connections that clients open and never close.
const connectionsPerSession = 10

// connection is a client on stdio, or on a revision that has sessions over HTTP.
// It outlives its Python session, so that the model can be told of the loss.
type connection struct {
	handle   string // of its Python session, once it has had one
	ranIn    string // the handle of the last one that opened
	lastSeen time.Time
}

type connections struct {
	sessions *sessions

	lock sync.Mutex
	open map[*mcp.ServerSession]*connection
}

// touch notes a message from a client.
func (t *connections) touch(peer *mcp.ServerSession) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.open[peer] == nil {
		if len(t.open)/connectionsPerSession >= t.sessions.options.MaxSessions {
			t.dropOldest()
		}
		t.open[peer] = new(connection)
		go func() {
			_ = peer.Wait()
			t.drop(func(other *mcp.ServerSession) bool { return other == peer })
		}()
	}
	t.open[peer].lastSeen = time.Now()
}

// dropOldest spares the connections that have a Python session.
func (t *connections) dropOldest() {
	var oldest *mcp.ServerSession
	for peer, c := range t.open {
		if !t.sessions.has(c.handle) && (oldest == nil || c.lastSeen.Before(t.open[oldest].lastSeen)) {
			oldest = peer
		}
	}
	if oldest != nil {
		delete(t.open, oldest)
		go oldest.Close()
	}
}

// drop forgets connections, and ends their Python sessions.
func (t *connections) drop(matches func(*mcp.ServerSession) bool) {
	t.lock.Lock()
	defer t.lock.Unlock()
	for peer, c := range t.open {
		if matches(peer) {
			delete(t.open, peer)
			t.sessions.end(c.handle, "closed")
		}
	}
}

// acquire returns a connection's session, with a note for the model if it is not the one that it had.
func (t *connections) acquire(ctx context.Context, peer *mcp.ServerSession) (*session, string, error) {
	c, s, err := t.reserve(peer)
	if err == nil {
		err = t.sessions.start(ctx, s)
	}
	if err != nil {
		return nil, "", err
	}
	lost := t.sessions.options.Store != nil && errors.Is(t.sessions.checkStored(ctx, s.handle), errExpired)
	t.lock.Lock()
	defer t.lock.Unlock()
	earlier := c.ranIn
	switch c.ranIn = s.handle; {
	case earlier == "" || earlier == s.handle && !lost:
		return s, "", nil
	case t.sessions.private:
		return s, fmt.Sprintf(expiredNote, " and files"), nil
	}
	return s, fmt.Sprintf(expiredNote, ""), nil
}

func (t *connections) reserve(peer *mcp.ServerSession) (*connection, *session, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	c := t.open[peer]
	if c == nil {
		return nil, nil, errors.New("the connection is closed")
	}
	s, err := t.sessions.reserve(c.handle)
	if errors.Is(err, errExpired) {
		s, err = t.sessions.reserve("")
	}
	if err == nil {
		c.handle = s.handle
	}
	return c, s, err
}
