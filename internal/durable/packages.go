package durable

import (
	"context"
	"errors"
	"slices"

	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/sandbox"
)

func (s *Session) install(ctx context.Context, requirements []string) ([]string, error) {
	return use(ctx, s, writes, func(d sandbox.Description, _ *run) ([]string, error) {
		if d.Install == nil {
			return nil, errUnlike
		}
		return d.Install(ctx, requirements)
	})
}

// installed returns the packages as this process last saw them stored.
func (s *Session) installed() []string {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Clone(s.pins)
}

func (s *Session) notePackages(h *head) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.pins = h.Installed
}

// provide has the sandbox install what a new script imports, or move. It comes before
// the script is stored, since a resumed one needs the same packages, and one that moves has no journal.
func (t *Turn) provide(ctx context.Context, inner sandbox.Session, request *sandbox.Request) error {
	if prepare := inner.Describe().Prepare; prepare != nil {
		if err := prepare(ctx, *request); err != nil {
			t.forget() // it may have moved
			return err
		}
		t.savePackages()
	}
	return nil
}

// savePackages records the sandbox's packages, and where it is.
func (t *Turn) savePackages() {
	h, d := &t.head, t.session.describeSandbox()
	if t.session.opened() != nil && d.Installed != nil {
		if pins := d.Installed(); len(pins) > 0 { // a machine that was lost has none, and gets them back when it is next opened
			h.Installed = pins
		}
	}
	t.session.notePackages(h)
	if d.Moved && !h.Moved {
		h.Moved = true
		if len(h.Replay) > 0 {
			h.Base, h.Replay, h.ReplayBytes, h.Newest = h.Newest, nil, 0, nil
		}
	}
}

func (t *Turn) restorePackages(ctx context.Context, inner sandbox.Session) error {
	d := inner.Describe()
	if t.head.Moved && d.Replays {
		return errors.New("it has moved to a machine, and the interpreter might drop its variables; set escalate_to again, or choose a machine as the sandbox")
	}
	warning, err := packages.Allowed(d.Installable).Restore(ctx, d.Install, t.head.Installed)
	if warning != "" {
		t.warn("%s", warning)
	}
	return err
}
