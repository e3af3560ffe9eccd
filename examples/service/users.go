package main

import (
	"context"
	"crypto/rand"
	"errors"
	"log"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

var errFull = errors.New("there are too many sessions; try again later")

// users holds a session for each user, under a token that only that user knows.
type users struct {
	limit       int
	idleTimeout time.Duration

	lock    sync.Mutex
	byToken map[string]*user
}

type user struct {
	session *sandboa.Session
	expiry  *time.Timer
}

// open returns the token of a new session.
func (u *users) open(ctx context.Context) (string, error) {
	u.lock.Lock() // throughout, as an embedded session opens in microseconds
	defer u.lock.Unlock()
	if len(u.byToken) >= u.limit {
		return "", errFull
	}
	// Sessions that name the same workspace share its files, so each gets its own.
	workspace, err := os.MkdirTemp("", "service-")
	if err != nil {
		return "", err
	}
	session, err := sandboa.New(ctx, sandboa.Options{
		Tools:   []*tool.Tool{stopWords},
		Sandbox: sandbox.Config{Workspace: workspace, Limits: sandbox.Limits{MaxMemory: 32e6, MaxDisk: 1e6, Timeout: 10 * time.Second}},
	})
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(workspace))
	}
	if u.byToken == nil {
		u.byToken = map[string]*user{}
	}
	token := rand.Text() // not session.ID(), which is no secret
	u.byToken[token] = &user{session, time.AfterFunc(u.idleTimeout, func() { u.close(token) })}
	return token, nil
}

// use returns a token's session, or nil, and puts off its expiry.
func (u *users) use(token string) *sandboa.Session {
	u.lock.Lock()
	defer u.lock.Unlock()
	found := u.byToken[token]
	if found == nil {
		return nil
	}
	found.expiry.Reset(u.idleTimeout)
	return found.session
}

// close ends a session, with any script that it is running, and deletes its files.
func (u *users) close(token string) {
	u.lock.Lock()
	found := u.byToken[token]
	delete(u.byToken, token)
	u.lock.Unlock()
	if found == nil {
		return
	}
	found.expiry.Stop()
	if err := errors.Join(found.session.Close(), os.RemoveAll(found.session.Workspace())); err != nil {
		log.Print(err)
	}
}

func (u *users) closeAll() {
	u.lock.Lock()
	tokens := slices.Collect(maps.Keys(u.byToken))
	u.lock.Unlock()
	for _, token := range tokens {
		u.close(token)
	}
}
