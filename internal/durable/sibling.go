package durable

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

// sibling is a session with the same files and variables of its own, which are not stored. It starts afresh whenever the sandbox does.
type sibling struct {
	of *Session

	lock    sync.Mutex      // held while it opens
	session sandbox.Session // guarded by the lock of the Session, which empties it
}

func (b *sibling) Describe() sandbox.Description {
	d := b.of.Describe()
	if d.Install != nil || d.MovesTo != "" {
		d.Prepare = b.prepare
	}
	return d
}

func (b *sibling) prepare(ctx context.Context, request sandbox.Request) error {
	_, err := use(ctx, b.of, writes, func(d sandbox.Description, _ *run) (none struct{}, err error) {
		session, err := b.open(ctx, d)
		if err == nil && session.Describe().Prepare != nil {
			err = session.Describe().Prepare(ctx, request)
		}
		return none, err
	})
	return err
}

func (b *sibling) Run(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
	return use(ctx, b.of, writes, func(d sandbox.Description, r *run) (sandbox.Result, error) {
		session, err := b.open(ctx, d)
		if err != nil {
			return sandbox.Result{}, err
		}
		if r == nil || !d.Replays || b.of.own == nil {
			return session.Run(ctx, request)
		}
		before := b.of.own.stamps()
		result, err := session.Run(ctx, request)
		return result, errors.Join(err, b.of.own.journalChanges(r.log, before))
	})
}

func (b *sibling) open(ctx context.Context, d sandbox.Description) (sandbox.Session, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	s := b.of
	s.lock.Lock()
	session := b.session
	s.lock.Unlock()
	if session != nil {
		return session, nil
	}
	session, err := d.Sibling(ctx)
	if err != nil {
		return nil, err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	b.session, s.siblings = session, append(s.siblings, &b.session)
	return session, nil
}

func (b *sibling) Close() error {
	s := b.of
	s.lock.Lock()
	i := slices.Index(s.siblings, &b.session)
	if i < 0 {
		s.lock.Unlock()
		return nil
	}
	session := b.session
	b.session, s.siblings = nil, slices.Delete(s.siblings, i, i+1)
	s.lock.Unlock()
	return session.Close()
}

// stamps returns those of the regular files. One that a change might not alter is left empty, so that it counts as changed.
func (o *ownFiles) stamps() map[string]stamp {
	stamps, now := map[string]stamp{}, time.Now()
	_ = o.walk(func(_ *os.Root, name string, info fs.FileInfo) error { // what is missed counts as changed too
		if current := stampOf(info); info.Mode().IsRegular() {
			stamps[name] = stamp{}
			if current.settled(now) {
				stamps[name] = current
			}
		}
		return nil
	})
	return stamps
}

func (o *ownFiles) journalChanges(l *log, before map[string]stamp) error {
	err := o.walk(func(root *os.Root, name string, info fs.FileInfo) error {
		was := before[name]
		delete(before, name)
		if !info.Mode().IsRegular() || was == stampOf(info) {
			return nil
		}
		content, err := root.ReadFile(name)
		if err != nil {
			return err
		}
		return l.addFile(name, tagFileContent, content)
	})
	for name := range before {
		if err == nil {
			err = l.addFile(name, tagFileRemoved, nil)
		}
	}
	return err
}
