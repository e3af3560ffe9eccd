package itertools

import (
	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	groupByType = newType("groupby")
	groupType   = object.NewIteratorType("itertools._grouper")
)

func init() {
	defineIterator(groupByType, "(cls, iterable, key=None)", func(t *thread, a []value) (object.Iterator, error) {
		s, err := openStream(t, groupByType, a[0], a[1])
		return &groupBy{stream: s}, err
	})
}

// groupBy looks one item ahead: last and lastKey are absent unless one has been read but not yet yielded.
type groupBy struct {
	stream
	lastKey value
	// group is the latest group, or nil.
	group *group
}

func (it *groupBy) Walk(w *object.Walker) {
	it.stream.Walk(w)
	w.Value(it.lastKey)
	object.Visit(w, it.group)
}

// YieldsNewRows implements object.RowIterator.
func (*groupBy) YieldsNewRows() {}

// peek returns the coming item and its key. The item is absent at the end.
func (it *groupBy) peek(t *thread) (item, key value, err error) {
	if it.last.Present() {
		return it.last, it.lastKey, nil
	}
	item, err = it.read(t)
	if key = item; item.Present() && !it.fn.IsNone() {
		key, err = builtins.EndOnStop(t.Call(it.fn, item))
	}
	if key.Absent() {
		return value{}, value{}, err
	}
	it.last, it.lastKey = item, key
	return item, key, nil
}

func (it *groupBy) Next(t *thread) (value, error) {
	previous := it.group
	if previous != nil {
		previous.ended = true
	}
	for {
		item, key, err := it.peek(t)
		if item.Absent() {
			return item, err
		}
		same := false
		if previous != nil {
			if same, err = t.Equal(previous.key, key); err != nil {
				return value{}, err
			}
		}
		if !same {
			t.Note(48)
			it.group = &group{parent: it, key: key}
			return object.Ref(t.BuildTuple([]value{key, object.Ref(it.group)})), nil
		}
		it.last, it.lastKey = value{}, value{}
	}
}

type group struct {
	object.Header
	// ended is set once the parent has moved on.
	ended  bool
	parent *groupBy
	key    value
}

func (*group) Type() *object.Type { return groupType }

func (g *group) Walk(w *object.Walker) {
	w.Add(48)
	w.Object(g.parent)
	w.Value(g.key)
}

func (g *group) Next(t *thread) (value, error) {
	if g.ended {
		return value{}, nil
	}
	item, key, err := g.parent.peek(t)
	if item.Absent() {
		return item, err
	}
	if same, err := t.Equal(g.key, key); !same || err != nil {
		return value{}, err
	}
	g.parent.last, g.parent.lastKey = value{}, value{}
	return item, nil
}
