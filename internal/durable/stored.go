package durable

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
)

// Stored describes a session as its store has it.
type Stored struct {
	// Info has a Status of [Idle], [Running], [Suspended] or [Interrupted].
	store.Info
	// Scripts counts those that have been started. ScriptID and Origin are the last one's, and Code too until it has ended.
	Scripts                int
	ScriptID, Origin, Code string
	Setup                  json.RawMessage
	// Pending lists the calls that it waits for.
	Pending []Pending
	// Chat reports that a chat is in the middle of a turn, so it is the chat that must go on, and not only its script.
	Chat bool
	// Files is the size of the session's own files.
	Files sandbox.Usage
}

// StatusOf tells a script that is running from one whose process has gone.
func StatusOf(info store.Info) string {
	switch {
	case info.Status == "":
		return Idle
	case info.Status == Running && !info.Held:
		return Interrupted
	}
	return info.Status
}

// Inspect describes a session, without waiting for whoever is using it.
func Inspect(ctx context.Context, in store.Store, name string) (Stored, error) {
	get := unleased(in, name)
	for {
		info, err := in.Info(ctx, name)
		if err != nil {
			return Stored{}, err
		}
		h, err := get.head(ctx)
		if err != nil {
			return Stored{}, about(name, err)
		}
		stored, err := inspect(ctx, get, info, &h)
		if err == nil {
			err = stored.addChat(ctx, get)
		}
		// It is read in pieces, so it holds together only if nobody has written meanwhile.
		if again, failure := get.head(ctx); failure != nil || again.Revision == h.Revision {
			return stored, about(name, errors.Join(err, failure))
		}
	}
}

func inspect(ctx context.Context, get getter, info store.Info, h *head) (Stored, error) {
	stored := Stored{Info: info, Scripts: h.Scripts, Files: h.usage()}
	if h.Last != nil {
		stored.ScriptID, stored.Origin, stored.Setup = h.Last.ID, h.Last.Origin, h.Last.Setup
	}
	if h.status() == Idle {
		stored.Status = Idle
		return stored, nil
	}
	stored.Status = StatusOf(store.Info{Status: h.status(), Held: info.Held})
	request, err := get.script(ctx, h.Scripts)
	stored.Code = request.Code
	return stored, errors.Join(err, get.decode(ctx, pendingKey, &stored.Pending))
}

// Fork copies a session. The copy has no approval and no allowance, and its calls that wait for one have ids of their own.
func Fork(ctx context.Context, in store.Store, name, newName string) (err error) {
	if err := store.CheckName(newName); err != nil {
		return err
	}
	lease, err := acquire(ctx, in, name, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lease.Release()) }()
	change, err := withoutApprovals(ctx, lease)
	if err != nil {
		return about(name, err)
	}
	return lease.Fork(ctx, newName, change)
}

func withoutApprovals(ctx context.Context, lease store.Lease) (change store.Change, err error) {
	get := getter(lease.Get)
	h, err := get.head(ctx)
	if err != nil {
		return change, err
	}
	h.Revision = rand.Text()[:16]
	change = store.Change{Delete: []string{allowancesKey}, Put: []store.Entry{jsonEntry(headKey, &h)}}
	chat, err := forkedChat(ctx, get)
	if change.Put = append(change.Put, chat...); err != nil || h.status() == Idle {
		return change, err
	}
	var pending []Pending
	calls, err := readCalls(ctx, lease)
	if err = errors.Join(err, get.decode(ctx, pendingKey, &pending)); err != nil {
		return change, err
	}
	renamed := map[string]string{}
	for number, c := range calls {
		if c.State == asking || c.State == approved {
			renamed[c.ID] = ids.New("call")
			c.ID, c.State = renamed[c.ID], asking
			change.Put = append(change.Put, jsonEntry(callKey(number), c))
		}
	}
	for i, p := range pending {
		if id, ok := renamed[p.ID]; ok {
			pending[i].ID = id
		}
	}
	change.Put = append(change.Put, jsonEntry(pendingKey, pending))
	return change, nil
}

// Delete removes a session, with its own files.
func Delete(ctx context.Context, in store.Store, name string) error {
	lease, err := acquire(ctx, in, name, false)
	if err != nil {
		return err
	}
	return errors.Join(lease.Delete(ctx), lease.Release())
}

// checkApart refuses a store's file that scripts could read or change: it has other sessions' data, and their approvals.
func checkApart(in store.Store, config *sandbox.Config) error {
	path := store.FileOf(in)
	if path == "" {
		return nil
	}
	dirs := slices.Concat([]string{config.Workspace}, config.PythonPath, config.TransferDirs)
	for _, mount := range config.Mounts {
		dirs = append(dirs, mount.Dir)
	}
	for _, dir := range dirs {
		if relative, err := filepath.Rel(realPath(dir), realPath(path)); dir != "" && err == nil && filepath.IsLocal(relative) {
			return fmt.Errorf("the store %s is inside %s, where scripts can reach it; keep it outside every workspace and mount", path, dir)
		}
	}
	return nil
}

func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
