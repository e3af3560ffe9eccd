package preflight

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
)

// The most source that a History holds unread, and the most names that it remembers.
const (
	maxUnreadBytes = 64 << 10
	maxNames       = 4096
)

// History is what a session's earlier scripts may have done to its names. It reads
// them only when it is asked. The zero value is ready to use. It is safe for concurrent use.
type History struct {
	lock          sync.Mutex
	current, lost era
}

// era is the scripts between two restarts.
type era struct {
	unread      []string
	unreadBytes int
	bound       map[string]bool
	// declared are the names that a function may bind when a later script calls it. If dynamic is set, it may bind any.
	declared map[string]bool
	dynamic  bool
	foreign  bool // a module from outside the standard library was imported
}

// Add records a script that is about to run.
func (h *History) Add(code string) {
	h.lock.Lock()
	defer h.lock.Unlock()
	e := &h.current
	e.unread, e.unreadBytes = append(e.unread, code), e.unreadBytes+len(code)
	for e.unreadBytes > maxUnreadBytes {
		e.skim(e.unread[0])
		e.unreadBytes -= len(e.unread[0])
		e.unread[0] = ""
		e.unread = e.unread[1:]
	}
}

// Restart records that the session has lost its variables.
func (h *History) Restart() {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.lost, h.current = h.current, era{}
}

// Bound reports whether a script since the last restart binds a name.
func (h *History) Bound(name string) bool {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.current.catchUp()
	return h.current.bound[name]
}

// Lost reports whether a script before the last restart binds a name.
func (h *History) Lost(name string) bool {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.lost.catchUp()
	return h.lost.bound[name]
}

// effects reports whether running earlier code might bind a name, and whether that code has foreign modules.
func (h *History) effects(name string) (mayBind, foreign bool) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.current.catchUp()
	return h.current.dynamic || h.current.declared[name], h.current.foreign
}

// Effects is what a session's scripts may do to its names when a later script calls them, in a form that can be stored.
type Effects struct {
	Declared []string `json:"declared,omitempty"`
	Dynamic  bool     `json:"dynamic,omitempty"`
	Foreign  bool     `json:"foreign,omitempty"`
}

// Effects returns those of the scripts since the last restart.
func (h *History) Effects() Effects {
	h.lock.Lock()
	defer h.lock.Unlock()
	e := &h.current
	e.catchUp()
	return Effects{slices.Sorted(maps.Keys(e.declared)), e.dynamic, e.foreign}
}

// AddEffects records the effects of scripts that ran in another process.
func (h *History) AddEffects(effects Effects) {
	h.lock.Lock()
	defer h.lock.Unlock()
	e := &h.current
	e.catchUp()
	e.dynamic, e.foreign = e.dynamic || effects.Dynamic, e.foreign || effects.Foreign
	for _, name := range effects.Declared {
		e.dynamic = e.dynamic || !remember(e.declared, name)
	}
}

// skim takes the worst view of a script that is dropped unread.
func (e *era) skim(code string) {
	e.foreign = e.foreign || strings.Contains(code, "import")
	e.dynamic = e.dynamic || strings.Contains(code, "global")
	for name := range dynamicNames {
		e.dynamic = e.dynamic || strings.Contains(code, name)
	}
}

func (e *era) catchUp() {
	if e.bound == nil {
		e.bound, e.declared = map[string]bool{}, map[string]bool{}
	}
	for _, code := range e.unread {
		o, _ := read(context.Background(), code)
		if o == nil { // a machine's Python may have understood it
			e.skim(code)
			continue
		}
		e.dynamic, e.foreign = e.dynamic || o.isDynamic(), e.foreign || o.importsForeign()
		for name := range o.bound {
			remember(e.bound, name)
		}
		for _, name := range o.declared {
			e.dynamic = e.dynamic || !remember(e.declared, name)
		}
	}
	e.unread, e.unreadBytes = nil, 0
}

// remember adds a name if there is room. It copies the name, which would keep its whole script in memory.
func remember(names map[string]bool, name string) bool {
	const maxNameBytes = 100
	fits := len(names) < maxNames && len(name) <= maxNameBytes
	if fits {
		names[strings.Clone(name)] = true
	}
	return fits
}
