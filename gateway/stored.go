package gateway

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/store"
)

// storedPrefix starts the names of the gateway's sessions in a store.
const storedPrefix = "gateway-"

// DefaultKeep is how long a store keeps a gateway's session that is not used. Clients never say that they are done with one.
const DefaultKeep = 7 * 24 * time.Hour

// storedName does not give the handle away, so whoever can list the store cannot pass for a session's client.
func storedName(handle string) string {
	sum := sha256.Sum256([]byte(handle))
	return storedPrefix + hex.EncodeToString(sum[:16])
}

// storedOptions returns those of a session that is kept in the store.
func (t *sessions) storedOptions(handle string) sandboa.Options {
	options := t.python
	options.Store, options.Name, options.Sandbox = t.options.Store, storedName(handle), t.options.Sandbox
	options.Names = nil // what one session's names have meant is not another's
	if t.private {
		options.Sandbox.Workspace, options.Sandbox.WorkspaceRoot = "", ""
	}
	return options
}

// checkStorable finds at the start a sandbox whose sessions cannot be stored, or a store that scripts could reach.
func (t *sessions) checkStorable(ctx context.Context) error {
	probe, err := sandboa.New(ctx, t.storedOptions(""))
	if err != nil {
		return err
	}
	return probe.Close()
}

// openStored opens a reserved session, unless it is open.
func (t *sessions) openStored(ctx context.Context, s *session) (err error) {
	select {
	case s.opening <- struct{}{}:
		defer func() { <-s.opening }()
	case <-s.gone:
		return errExpired
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if s.python == nil {
		s.python, err = sandboa.New(ctx, t.storedOptions(s.handle))
	}
	return err
}

// putAway frees what this process holds of a session.
func (t *sessions) putAway(s *session) error {
	s.opening <- struct{}{} // never given back
	if s.python == nil {
		return nil
	}
	return s.python.Close()
}

// checkStored returns errExpired unless the store has the session. It asks even about one that is open, since another replica may have deleted it.
func (t *sessions) checkStored(ctx context.Context, handle string) error {
	_, err := t.options.Store.Info(ctx, storedName(handle))
	if errors.Is(err, store.ErrNotFound) {
		return errExpired
	}
	return err
}

func (t *sessions) deleteStored(handle string) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*shutdownGrace)
	defer cancel()
	if err := sandboa.Delete(ctx, t.options.Store, storedName(handle)); err != nil && !errors.Is(err, store.ErrNotFound) {
		t.options.Logger.Warn("a session was not deleted from the store, and will expire there", "error", err)
	}
}

// expireStored deletes the gateway's sessions as they grow old, until ctx ends. It leaves those that users have named.
func (t *sessions) expireStored(ctx context.Context) {
	for ticks := time.Tick(min(max(t.options.Keep/2, time.Second), time.Hour)); ; {
		infos, err := t.options.Store.List(ctx)
		for _, info := range infos {
			if err == nil && strings.HasPrefix(info.Name, storedPrefix) && time.Since(info.Updated) > t.options.Keep {
				err = t.deleteIfOld(ctx, info.Name)
			}
		}
		if err != nil && ctx.Err() == nil {
			t.options.Logger.Warn("old sessions were not deleted from the store", "error", err)
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

func (t *sessions) deleteIfOld(ctx context.Context, name string) error {
	lease, err := t.options.Store.Acquire(ctx, name, false)
	if errors.Is(err, store.ErrHeld) || errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	info, err := t.options.Store.Info(ctx, name)
	if err == nil && time.Since(info.Updated) > t.options.Keep {
		err = lease.Delete(ctx)
	}
	return errors.Join(err, lease.Release())
}
