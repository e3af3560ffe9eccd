package vm

import (
	"container/list"
	"context"
	"sync"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// maxCachedBytes bounds the bytecode and source that a process keeps for later sessions. SymPy takes about a quarter.
const maxCachedBytes = 192 << 20

// packageCode holds the modules of installed packages, compiled and frozen, for all sessions.
var packageCode = codeCache{capacity: maxCachedBytes}

// codeKey is all that a compilation depends on.
type codeKey struct{ filename, text string }

type cachedCode struct {
	key     codeKey
	program *program
	// size is what the program keeps alive, and scratch is all that compiling it allocated.
	size    int
	scratch int64
}

// codeCache drops the entries that were used least recently. A session that runs one keeps it, and is charged for it.
type codeCache struct {
	mu             sync.Mutex
	entries        map[codeKey]*list.Element
	recent         list.List
	size, capacity int
}

func (c *codeCache) get(key codeKey) *cachedCode {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.entries[key]
	if element == nil {
		return nil
	}
	c.recent.MoveToFront(element)
	return element.Value.(*cachedCode)
}

func (c *codeCache) add(entry *cachedCode) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[entry.key] != nil || entry.size > c.capacity {
		return
	}
	if c.entries == nil {
		c.entries = map[codeKey]*list.Element{}
	}
	c.entries[entry.key] = c.recent.PushFront(entry)
	c.size += entry.size
	for c.size > c.capacity {
		oldest := c.recent.Remove(c.recent.Back()).(*cachedCode)
		delete(c.entries, oldest.key)
		c.size -= oldest.size
	}
}

// share stands for a frozen program in one session's count of memory, since a walk does not enter the program.
type share struct {
	object.Header
	size int
}

// compiledFiles holds the names of the files that a session has had from the cache.
type compiledFiles struct{ names object.Dict }

func (c *compiledFiles) Walk(w *object.Walker) { w.Object(&c.names) }

// CompilePackageModule compiles a module of an installed package, or takes it from an earlier session.
// A script cannot tell which but by the clock: it is charged the same steps and memory either way.
// So give it only text that no script has written, or a session could time what another has run.
func CompilePackageModule(t *thread, text string, filename *object.Str) (*Code, error) {
	// Two compilations in one session must not share their constants or not by what the cache has dropped.
	compiled := &object.State[compiledFiles](t).names
	if compiled.GetStr(filename).Present() {
		return Compile(t, text, filename.String(), compile.Options{})
	}
	if err := compiled.SetStr(t, filename, object.None); err != nil {
		return nil, err
	}
	key := codeKey{filename.String(), text}
	entry := packageCode.get(key)
	if entry == nil {
		entry = compileAside(t, key)
	}
	// Under a limit this low a miss might have failed, so a hit must not succeed.
	if limit := t.Limits().Memory; entry == nil || limit > 0 && entry.scratch > limit {
		return Compile(t, text, key.filename, compile.Options{})
	}
	packageCode.add(entry)
	if err := t.Charge(entry.size); err != nil {
		return nil, err
	}
	code := newCode(t, entry.program)
	code.share = &share{size: entry.size}
	t.Keep(object.Ref(code))
	return code, t.Spend(len(text))
}

// compileAside returns nil if the text does not compile. It has a budget of its own, which stops when t's does.
// As with the files that pip compiles, a SyntaxWarning is not shown.
func compileAside(t *thread, key codeKey) *cachedCode {
	aside := object.NewThread(t.Host, budget.Limits{Memory: t.Limits().Memory})
	aside.Begin(whileRunning{context.Background(), &t.Budget})
	defer aside.End()
	compiled, err := compile.Compile(key.text, compile.Options{}, &aside.Budget)
	if err != nil {
		return nil
	}
	src := &source{filename: key.filename, text: key.text, isShared: true}
	p, size, err := linkProgram(aside, src, compiled)
	if err != nil {
		return nil
	}
	return &cachedCode{key: key, program: p, size: size + len(key.text) + len(key.filename), scratch: aside.Charged()}
}

// whileRunning is a context that ends when a budget stops. It can only be polled, on that budget's goroutine.
type whileRunning struct {
	context.Context //nolint:containedctx // it is the context that this one extends
	budget          *budget.Budget
}

func (w whileRunning) Err() error { return w.budget.Stopped() }
