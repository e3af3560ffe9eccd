// Package python runs Python 3.14 inside the calling process, in an
// interpreter written in Go.
//
// A script reaches only what its [Options] and [Request] give it: some
// directories, output writers and host functions. Its CPU time and memory are
// bounded, and sessions share nothing, so any number can run at once.
package python

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/collector"
	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/lib/sys"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
)

// ErrClosed is the error of a call to a closed session, and of the call that Close ended.
var ErrClosed = protocol.ErrClosed

// Session keeps variables, functions and imports from one call to the next. It
// is safe for concurrent use: calls run one after another, in order.
type Session struct {
	options Options

	// The call whose turn it is alone uses the fields below.
	turns       calls.Turns
	interpreter *interp.Session // nil before the first call, and after a reset
	host        host
	// isDurable is set if the last request had a journal, so that the session may go on in another process.
	isDurable bool
	cpuOffset time.Duration
}

// NewSession returns an empty session. It starts no goroutine and opens no file.
func NewSession(options Options) (*Session, error) {
	options.Limits = options.Limits.WithDefaults()
	files, err := newView(&options)
	if err != nil {
		return nil, err
	}
	s := &Session{options: options}
	s.turns.Init()
	s.host.files = files
	s.host.started, s.host.limits = time.Now(), &s.options.Limits
	return s, nil
}

// Limits returns the limits in force: defaults are filled in, and one that was removed is negative.
func (s *Session) Limits() Limits { return s.options.Limits }

// Modules returns the names of the standard modules that scripts can import, sorted. Submodules are left out,
// except that a package with nothing of its own is named by them: urllib.parse, not urllib.
// So are the modules that only packages need, and those that import but refuse to work, such as subprocess.
func Modules() []string {
	hasContent := func(name string) bool {
		spec := object.StandardModule(name)
		return spec != nil && (spec.Define != nil || spec.Init != nil || spec.Source != "")
	}
	return slices.DeleteFunc(interp.ModuleNames(), func(name string) bool {
		top, _, nested := strings.Cut(name, ".")
		return object.StandardModule(name).Unlisted || !hasContent(name) || nested && hasContent(top)
	})
}

// Run executes code, which may await at top level. A fault of the code, or a
// limit that it reaches, is in the Result. An error means that the request's
// functions are invalid, that the session was closed, or that ctx ended; the
// last stops the script within milliseconds, and keeps its variables.
func (s *Session) Run(ctx context.Context, request Request) (Result, error) {
	functions, err := declare(request.Functions)
	if err != nil {
		return Result{}, err
	}
	ctx, err = s.turns.Take(ctx, &request)
	if err != nil {
		return Result{}, err
	}
	defer s.turns.Release(s.host.end)
	if refused := calls.CheckSource(request.Code, &s.options.Limits); refused != nil {
		return *refused, nil
	}
	if timeout := s.options.Limits.Timeout; timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = pause.WithTimeout(ctx, timeout, protocol.Timeout(timeout))
		defer stop()
	}
	collector.Enter(s.options.Limits.MaxMemory)
	defer collector.Leave()
	s.host.begin(ctx, &request, functions.byName)
	return s.execute(ctx, &request, functions.declarations)
}

// start makes the interpreter, with no variables and the whole CPU budget.
func (s *Session) start() {
	limits := s.options.Limits
	pool, _ := protocol.LedgerOf(limits.MemoryPool).(*budget.Pool)
	s.interpreter = interp.New(&s.host, budget.Limits{
		CPU: max(limits.MaxDuration, 0), Memory: max(limits.MaxMemory, 0), Pool: pool,
	})
	s.host.thread = s.interpreter.Thread
	sys.SettingsOf(s.host.thread).Path = importPath(&s.options)
}

// discard drops the interpreter and all that it holds.
func (s *Session) discard() {
	if s.interpreter != nil {
		s.interpreter.Release()
	}
	s.interpreter, s.host.thread = nil, nil
	_ = s.host.files.Reset() // each call reports its own failed writes
}

// HasExitWork reports whether Close would finish something that scripts have left, such as a log handler's records. It must not overlap a call.
func (s *Session) HasExitWork() bool {
	return s.interpreter != nil && !s.isDurable && lifetime.HasExitWork(s.interpreter.Thread)
}

// Close ends a running call and frees the session. It returns an error if a
// host function has not returned a second after its context was cancelled.
func (s *Session) Close() error {
	err := s.turns.Close(func() error {
		err := s.exit()
		s.discard()
		return errors.Join(err, s.host.files.Close())
	})
	return errors.Join(err, s.host.workers.Wait())
}
