package durable

import (
	"context"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
)

// wrapAbilities makes each of the sandbox's abilities work on the session as it is stored, and store what it changes.
func (s *Session) wrapAbilities(d sandbox.Description) sandbox.Description {
	if d.Files != nil {
		d.Files = files{s}
	}
	if d.Shell != nil {
		d.Shell = shell{s, d.Shell.Info()}
	}
	if d.Install != nil {
		d.Install = s.install
	}
	if d.Installed != nil {
		d.Installed = s.installed
	}
	d.Prepare = nil // a turn does it
	if d.Sibling != nil {
		d.Sibling = func(context.Context) (sandbox.Session, error) { return &sibling{of: s}, nil }
	}
	if d.Checkpoints != nil {
		d.Checkpoints = putAway{}
	}
	return d
}

// putAway stands for the checkpoints of a sandbox that is closed.
type putAway struct{ sandbox.Checkpoints }

type access bool

const reads, writes access = false, true

// use does some work in the sandbox. While a script runs, the work is its tools', and r is that script. Otherwise it has a turn of its own.
func use[T any](ctx context.Context, s *Session, access access, work func(d sandbox.Description, r *run) (T, error)) (result T, err error) {
	inScript := func() bool {
		s.inScript.RLock()
		defer s.inScript.RUnlock()
		if s.running != nil {
			result, err = work(s.opened().Describe(), s.running)
		}
		return s.running != nil
	}
	if inScript() {
		return result, err
	}
	t, err := s.Begin(ctx, true)
	if err != nil {
		return result, err
	}
	defer t.End()
	ctx, done := t.within(ctx)
	defer done()
	inner, err := t.prepareFiles(ctx)
	if err != nil {
		return result, err
	}
	result, err = work(inner.Describe(), nil)
	if inner.Describe().Moved && !t.head.Moved && t.head.status() != Idle {
		t.forget()
		return result, errors.New("the session cannot move to a machine while a script is unfinished; resume or abandon that first")
	}
	if access == writes {
		if !t.saveFiles() && s.own != nil {
			err = errors.Join(err, errors.New(t.warnings[len(t.warnings)-1]))
		}
		t.savePackages()
		if failure := t.commitAndTidy(store.Change{}); failure != nil {
			err = failure
		}
	}
	return result, err
}

var errUnlike = errors.New("the sandbox lacks an ability that it had when the session was opened")

type files struct{ session *Session }

func (f files) ReadFile(ctx context.Context, name string) ([]byte, error) {
	return use(ctx, f.session, reads, func(d sandbox.Description, _ *run) ([]byte, error) { return d.Files.ReadFile(ctx, name) })
}

func (f files) WriteFile(ctx context.Context, name string, data []byte) error {
	_, err := use(ctx, f.session, writes, func(d sandbox.Description, r *run) (none struct{}, err error) {
		if err = d.Files.WriteFile(ctx, name, data); err == nil && r != nil && d.Replays && f.session.own != nil {
			err = r.log.addFile(strings.TrimPrefix(path.Clean(name), d.WorkingDir+"/"), tagFileContent, data)
		}
		return none, err
	})
	return err
}

// addFile journals a change that the script did not make itself, and so would not make again.
func (l *log) addFile(name string, tag byte, content []byte) error {
	return l.add(func(page []byte) []byte { return appendField(appendField(page, tagFileName, name), tag, content) })
}

type shell struct {
	session *Session
	info    sandbox.MachineInfo
}

func useShell[T any](ctx context.Context, s shell, access access, work func(sandbox.Shell) (T, error)) (T, error) {
	return use(ctx, s.session, access, func(d sandbox.Description, _ *run) (none T, err error) {
		if d.Shell == nil {
			return none, errUnlike
		}
		return work(d.Shell)
	})
}

func (s shell) Execute(ctx context.Context, snippet sandbox.Snippet) (sandbox.Execution, error) {
	return useShell(ctx, s, writes, func(shell sandbox.Shell) (sandbox.Execution, error) { return shell.Execute(ctx, snippet) })
}

func (s shell) Run(ctx context.Context, command sandbox.Command) (sandbox.Execution, error) {
	return useShell(ctx, s, writes, func(shell sandbox.Shell) (sandbox.Execution, error) { return shell.Run(ctx, command) })
}

func (s shell) Put(ctx context.Context, name string, content io.Reader) error {
	_, err := useShell(ctx, s, writes, func(shell sandbox.Shell) (none struct{}, err error) { return none, shell.Put(ctx, name, content) })
	return err
}

func (s shell) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	return useShell(ctx, s, reads, func(shell sandbox.Shell) (io.ReadCloser, error) { return shell.Get(ctx, name) })
}

func (s shell) Info() sandbox.MachineInfo { return s.info }
