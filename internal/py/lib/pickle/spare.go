package pickle

import "github.com/sandboa/sandboa/internal/py/object"

// spares are a finished writer and reader, which hold none of a script's objects but some keys.
// Making new ones would cost as much as a small pickle does.
type spares struct {
	writer *writer
	reader *reader
	// epoch ends their use with the session's call, so that a session that was loaded from a checkpoint does the same work.
	epoch uint32
}

// maxSpareValues and maxSpareBytes bound what a spare holds on to.
const maxSpareValues, maxSpareBytes = 256, 4096

func (s *spares) Walk(w *object.Walker) {
	object.Visit(w, s.writer)
	object.Visit(w, s.reader)
}

func sparesOf(t *thread) *spares {
	s := object.State[spares](t)
	if s.epoch != t.ClassEpoch {
		*s = spares{epoch: t.ClassEpoch}
	}
	return s
}

func (s *spares) takeWriter(t *thread) (w *writer) {
	if w, s.writer = s.writer, nil; w == nil {
		w = &writer{t: t, out: make([]byte, 0, 512)}
		t.Note(768)
	}
	t.Keep(object.Ref(w))
	return w
}

func (s *spares) keepWriter(w *writer) {
	if cap(w.out) <= maxSpareBytes && cap(w.own.values) <= maxSpareValues && w.tasks == nil {
		w.own.empty()
		w.memo, w.plainClass, w.persistentID, w.reducerOverride, w.dispatchTable = nil, nil, value{}, value{}, value{}
		s.writer = w
	}
}

func (s *spares) takeReader(t *thread) (r *reader) {
	if r, s.reader = s.reader, nil; r == nil {
		r = &reader{t: t, stack: t.NewList(make([]value, 0, 32)), marks: make([]int, 0, 4)}
		t.Note(512)
	}
	t.Keep(object.Ref(r))
	return r
}

func (s *spares) keepReader(r *reader) {
	if cap(r.stack.Items) <= maxSpareValues && cap(r.own.values) <= maxSpareValues && cap(r.marks) <= maxSpareValues {
		r.own.empty()
		clear(r.stack.Items[:cap(r.stack.Items)])
		r.stack.Items, r.marks, r.in, r.held = r.stack.Items[:0], r.marks[:0], "", 0
		r.memo, r.unpickler, r.file, r.encoding, r.errors = nil, value{}, value{}, value{}, value{}
		s.reader = r
	}
}
