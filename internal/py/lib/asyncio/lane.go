package asyncio

import (
	"errors"
	"slices"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/threads"
)

// lane is one thread's part of the scheduler. Timers and host calls are common to
// all threads: whichever finds one due puts its job in the lane of the job's loop.
type lane struct {
	object.Header
	// ready[next:] is the queue, and dispatched counts the jobs that have left it.
	ready      []job
	next       int
	dispatched int

	current *task
	running *Loop
	// installed is what set_event_loop chose, and standard is the loop of top-level code.
	installed, standard *Loop
	// waiter is the thread while it waits for a job.
	waiter *threads.Thread
}

const laneSize = 96

func (*lane) Type() *object.Type { return object.ObjectType }

func (l *lane) Walk(w *object.Walker) {
	w.Add(laneSize + 24*cap(l.ready))
	for _, j := range l.ready[l.next:] {
		j.reaction.visit(w)
		object.Visit(w, j.cause)
	}
	object.Visit(w, l.running, l.installed, l.standard)
}

type parkedLane struct{ lane *lane }

func (p parkedLane) Walk(w *object.Walker) { w.Object(p.lane) }

// Exchange implements object.PerThread.
func (s *scheduler) Exchange(incoming object.Walkable) object.Walkable {
	outgoing := s.lane
	if parked, ok := incoming.(parkedLane); ok {
		s.lane = parked.lane
	} else {
		s.t.Note(laneSize)
		s.lane = new(lane)
	}
	return parkedLane{outgoing}
}

func (s *scheduler) enqueue(r reaction, cause *Future) {
	l := r.owner().lane
	if len(l.ready) == cap(l.ready) {
		if l.next > len(l.ready)/2 {
			l.ready, l.next = slices.Delete(l.ready, 0, l.next), 0
		} else {
			s.t.Note(48 * len(l.ready))
		}
	}
	l.ready = append(l.ready, job{r, cause})
	if l.waiter != nil {
		s.threads.Wake(l.waiter)
	}
}

// adopt brings a loop that another thread made, or ran before, to this one with its jobs.
func (s *scheduler) adopt(loop *Loop) {
	from := loop.lane
	if from == s.lane {
		return
	}
	loop.lane = s.lane
	jobs := from.ready[from.next:]
	from.ready, from.next = nil, 0
	s.t.Owe(len(jobs))
	for _, j := range jobs {
		s.enqueue(j.reaction, j.cause)
	}
}

// runsElsewhere reports whether another thread is running the loop.
func (s *scheduler) runsElsewhere(loop *Loop) bool {
	return loop.lane != s.lane && loop.lane.running == loop
}

// isAmong reports whether loop is the chosen one or, if that is nil, one that no other thread is running.
func (s *scheduler) isAmong(loop, chosen *Loop) bool {
	return loop == chosen || chosen == nil && !s.runsElsewhere(loop)
}

// waitAmongThreads lets the other threads run until this one has a job, or the timeout has passed.
func (s *scheduler) waitAmongThreads(timeout time.Duration) error {
	deadline := threads.Never
	if timeout == 0 {
		return s.threads.Yield()
	} else if timeout != object.Forever {
		deadline = s.threads.Deadline(timeout)
	}
	s.waiter = s.threads.Current()
	_, err := s.threads.Block(deadline)
	s.waiter = nil
	if errors.Is(err, threads.ErrDeadlock) {
		return errDeadlock
	}
	return err
}

func (k *task) owner() *Loop      { return k.loop }
func (h *Handle) owner() *Loop    { return h.loop }
func (l *latch) owner() *Loop     { return l.loop }
func (g *gathering) owner() *Loop { return g.outer.loop }
