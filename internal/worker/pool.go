package worker

import (
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/python"
)

const (
	// Sessions are spread over this many workers, or one for each core, before any two share one.
	minSpread = 4
	// A worker counts as full with this many sessions, or with half its capacity in use. Then another starts.
	fullSessions = 500
	maxWorkers   = 64
	// retireAfter is how long a worker with no sessions waits for one.
	retireAfter = 30 * time.Second
	maxIdle     = 8

	// A worker's sessions may together hold this many times the limit of one, and at least minCapacity.
	capacityInSessions, minCapacity = 4, 512e6
	// The process may take twice that, for garbage, and this much for stacks and for the frames in flight.
	hardLimitSlack = 768e6
)

// key is what the sessions of a pool have in common: what their workers' jail shows, and their memory.
type key struct {
	workspaces string
	readOnly   string // joined by NUL
	maxMemory  int64
	shared     *python.MemoryPool
}

// pool is the workers for one key.
type pool struct {
	key
	settings settings
	shown    []fs.FileInfo // the directories of the key, as they were when its workers' jails were made
	workers  []*process
}

var (
	// poolsLock guards every pool and its workers' sessions. Nothing blocks while it is held.
	poolsLock   sync.Mutex
	pools       = map[key]*pool{}
	everyWorker = map[*process]bool{}
	idle        []*process // those with no sessions, the oldest first
)

// directories identifies the key's directories as they are now.
func (k key) directories() (found []fs.FileInfo) {
	for _, dir := range append(k.readOnlyDirs(), k.workspaces) {
		if info, err := os.Stat(dir); err == nil {
			found = append(found, info)
		}
	}
	return found
}

func (k key) readOnlyDirs() []string {
	return strings.FieldsFunc(k.readOnly, func(r rune) bool { return r == 0 })
}

func newPool(k key, shown []fs.FileInfo) *pool {
	p := &pool{key: k, shown: shown}
	if k.maxMemory > 0 {
		p.settings.Capacity = max(capacityInSessions*min(k.maxMemory, 1<<58), minCapacity)
	}
	if k.shared != nil && (p.settings.Capacity == 0 || k.shared.Size() < p.settings.Capacity) {
		p.settings.Capacity = max(min(k.shared.Size(), 1<<60), 1)
	}
	if p.settings.Capacity > 0 {
		p.settings.HardLimit = 2*p.settings.Capacity + hardLimitSlack
	}
	return p
}

func (p *pool) launch(temp string) (Launch, error) {
	l := Launch{Args: []string{marker}, Env: environment(temp), Workspaces: p.workspaces, Temp: temp, ReadOnly: p.readOnlyDirs()}
	l.MaxMemory = p.settings.HardLimit + p.settings.HardLimit/8 // the worker's own watch comes first, and names the cause
	return l, os.Mkdir(temp, 0o700)
}

// place gives a session a worker, which may still be starting, and its number there.
func place(k key, box *mailbox) (*process, uint32) {
	shown := k.directories()
	poolsLock.Lock()
	defer poolsLock.Unlock()
	p := pools[k]
	// A jail goes on showing a directory that has been replaced, so its workers keep only the sessions that they have.
	if p == nil || !slices.EqualFunc(shown, p.shown, os.SameFile) {
		p = newPool(k, shown)
		pools[k] = p
	}
	chosen := p.leastLoaded()
	spreading := len(p.workers) < spread()
	if chosen == nil || len(p.workers) < maxWorkers && (spreading && len(chosen.sessions) > 0 || p.load(chosen) >= 1) {
		chosen = startProcess(p)
		p.workers, everyWorker[chosen] = append(p.workers, chosen), true
	}
	idle = slices.DeleteFunc(idle, func(w *process) bool { return w == chosen })
	chosen.lastSession++
	chosen.sessions[chosen.lastSession] = box
	return chosen, chosen.lastSession
}

func spread() int { return min(max(minSpread, runtime.GOMAXPROCS(0)), maxWorkers) }

// load is 1 for a worker that is just full.
func (p *pool) load(w *process) float64 {
	load := float64(len(w.sessions)) / fullSessions
	if capacity := p.settings.Capacity; capacity > 0 && (p.shared == nil || capacity < p.shared.Size()) {
		load = max(load, 2*float64(w.used)/float64(capacity))
	}
	return load
}

func (p *pool) leastLoaded() (least *process) {
	for _, w := range p.workers {
		if least == nil || p.load(w) < p.load(least) {
			least = w
		}
	}
	return least
}

func (p *process) mailboxOf(session uint32) *mailbox {
	poolsLock.Lock()
	defer poolsLock.Unlock()
	return p.sessions[session]
}

// leave forgets a session. A worker that has none is retired, unless another comes soon.
func (p *process) leave(session uint32) {
	poolsLock.Lock()
	defer poolsLock.Unlock()
	delete(p.sessions, session)
	if len(p.sessions) > 0 || !everyWorker[p] {
		return
	}
	idle = append(idle, p)
	if len(idle) > maxIdle {
		idle[0].retire()
	}
	if p.expiry == nil {
		p.expiry = time.AfterFunc(retireAfter, p.retireIfIdle)
	}
	p.expiry.Reset(retireAfter)
}

func (p *process) retireIfIdle() {
	poolsLock.Lock()
	defer poolsLock.Unlock()
	if len(p.sessions) == 0 {
		p.retire()
	}
}

// retire is called with the lock held.
func (p *process) retire() {
	p.pool.withdraw(p)
	p.kill(errRetired)
}

// RetireIdle ends the workers that have no sessions, and waits until what they leave on the host is removed.
// A program need not call it: workers end with their host, and the next host removes their directories.
func RetireIdle() {
	poolsLock.Lock()
	retired := slices.Clone(idle)
	for _, w := range retired {
		w.retire()
	}
	poolsLock.Unlock()
	for _, w := range retired {
		<-w.ended
	}
}

// withdraw gives a worker no more sessions. The caller holds the lock.
func (p *pool) withdraw(w *process) {
	isIt := func(other *process) bool { return other == w }
	p.workers, idle = slices.DeleteFunc(p.workers, isIt), slices.DeleteFunc(idle, isIt)
	delete(everyWorker, w)
	if len(p.workers) == 0 && pools[p.key] == p {
		delete(pools, p.key)
	}
}

// abandon kills a worker that is of no more use.
func (p *process) abandon(cause error) {
	poolsLock.Lock()
	defer poolsLock.Unlock()
	p.pool.withdraw(p)
	p.kill(cause)
}

// remove forgets a worker that has ended, and the memory that it held.
func (p *pool) remove(w *process) {
	p.record(w, 0)
	poolsLock.Lock()
	defer poolsLock.Unlock()
	p.withdraw(w)
}

// record notes how much a worker's sessions hold, and tells the others that share their memory.
func (p *pool) record(w *process, used int64) {
	poolsLock.Lock()
	defer poolsLock.Unlock()
	change := used - w.used
	w.used = used
	if p.shared == nil || change == 0 {
		return
	}
	protocol.LedgerOf(p.shared).Adjust(change)
	for other := range everyWorker {
		if other.pool.shared == p.shared {
			other.recheckMemory()
		}
	}
}

// withheldFrom returns the part of a worker's capacity that the shared memory no longer has.
func (p *pool) withheldFrom(w *process) int64 {
	poolsLock.Lock()
	defer poolsLock.Unlock()
	left := p.shared.Size() - (p.shared.Used() - w.used)
	return max(p.settings.Capacity-left, 0)
}
