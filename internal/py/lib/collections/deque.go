package collections

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	dequeType                = object.NewType("collections.deque", nil, object.Subclassable|object.MatchesSequence)
	dequeIteratorType        = object.NewType("collections._deque_iterator", nil, 0)
	dequeReverseIteratorType = object.NewType("collections._deque_reverse_iterator", nil, 0)
)

func init() {
	dequeType.Define(defineDequeEnds).Define(defineDequeSequence)
	dequeIteratorType.Define((*object.TypeDef).SizedIterator).Define(object.DefineReduceByListing[dequeIterator])
	dequeReverseIteratorType.Define((*object.TypeDef).SizedIterator).Define(object.DefineReduceByListing[dequeIterator])
}

func dequeOf(self value) *deque { return object.Self[*deque](self) }

// exactDeque returns the receiver among a shortcut's arguments if there are so many, or nil.
func exactDeque(args []value, count int) *deque {
	if len(args) != count {
		return nil
	}
	q, _ := args[0].Object().(*deque)
	return q
}

func defineDequeEnds(d *object.TypeDef) {
	d.Doc("A sequence that grows and shrinks quickly at both ends.")
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) {
		t.Note(dequeSize)
		return object.Ref(&deque{limit: unbounded}), nil
	})
	d.Method("__init__(self, /, iterable=(), maxlen=None)", dequeInit)
	d.Getter("maxlen", func(_ *thread, self value) (value, error) {
		if limit := dequeOf(self).limit; limit != unbounded {
			return object.Int(limit), nil
		}
		return object.None, nil
	})
	for _, suffix := range [...]string{"", "left"} {
		left := suffix != ""
		d.Method("append"+suffix+"(self, item, /)", func(t *thread, a []value) (value, error) {
			return object.None, dequeOf(a[0]).push(t, a[1], left)
		}).Shortcut = func(_ *thread, args []value) value {
			if q := exactDeque(args, 2); q != nil && q.size < len(q.ring) && q.size != q.limit {
				q.put(args[1], left)
				return object.None
			}
			return value{}
		}
		d.Method("extend"+suffix+"(self, iterable, /)", func(t *thread, a []value) (value, error) {
			return object.None, dequeOf(a[0]).extend(t, a[1], left)
		})
		d.Method("pop"+suffix+"(self, /)", func(t *thread, a []value) (value, error) {
			q := dequeOf(a[0])
			if q.size == 0 {
				return value{}, object.IndexErrorf("pop from an empty deque")
			}
			return q.pop(t, left), nil
		}).Shortcut = func(t *thread, args []value) value {
			if q := exactDeque(args, 1); q != nil && q.size > 0 {
				return q.pop(t, left)
			}
			return value{}
		}
	}
	d.Method("rotate(self, n=1, /)", func(t *thread, a []value) (value, error) {
		n, err := t.ToInt(a[1])
		if err != nil {
			return value{}, err
		}
		return object.None, dequeOf(a[0]).rotate(t, n)
	})
	d.Method("clear(self, /)", func(_ *thread, a []value) (value, error) {
		dequeOf(a[0]).clear()
		return object.None, nil
	})
}

func defineDequeSequence(d *object.TypeDef) {
	d.Generic()
	d.Unhashable()
	builtins.DefineSizeOf(d, dequeSize, object.ValueSize)
	d.Method("__len__(self, /)", func(_ *thread, a []value) (value, error) { return object.Int(dequeOf(a[0]).size), nil })
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) { return object.Ref(dequeOf(a[0]).Iterate(t)), nil })
	d.Method("__reversed__(self, /)", func(t *thread, a []value) (value, error) {
		q := dequeOf(a[0])
		return object.Ref(q.iterate(t, q.size-1, -1)), nil
	})
	d.Method("__getitem__(self, key, /)", withDequePosition(func(_ *thread, q *deque, i int, _ []value) value { return *q.at(i) }))
	d.Method("__setitem__(self, key, value, /)", withDequePosition(func(_ *thread, q *deque, i int, a []value) value {
		*q.at(i) = a[2]
		return object.None
	}))
	d.Method("__delitem__(self, key, /)", withDequePosition(func(t *thread, q *deque, i int, _ []value) value {
		q.remove(t, i)
		return object.None
	}))
	d.Method("__contains__(self, key, /)", func(t *thread, a []value) (value, error) {
		i, err := dequeOf(a[0]).find(t, a[1], 0, math.MaxInt, object.RuntimeError)
		return object.Bool(i >= 0), err
	})
	d.Method("count(self, value, /)", func(t *thread, a []value) (value, error) {
		for count, i := 0, -1; ; count++ {
			var err error
			if i, err = dequeOf(a[0]).find(t, a[1], i+1, math.MaxInt, object.RuntimeError); i < 0 {
				return object.Int(count), err
			}
		}
	})
	d.Method("index(self, value, start=0, stop=9223372036854775807, /)", dequeIndex)
	d.Method("remove(self, value, /)", func(t *thread, a []value) (value, error) {
		q := dequeOf(a[0])
		i, err := q.find(t, a[1], 0, math.MaxInt, object.IndexError)
		if i >= 0 {
			q.remove(t, i)
		} else if err == nil {
			err = object.ValueErrorf("deque.remove(x): x not in deque")
		}
		return object.None, err
	})
	d.Method("insert(self, index, value, /)", dequeInsert)
	d.Method("reverse(self, /)", func(t *thread, a []value) (value, error) {
		q := dequeOf(a[0])
		for i, j := 0, q.size-1; i < j; i, j = i+1, j-1 {
			*q.at(i), *q.at(j) = *q.at(j), *q.at(i)
		}
		q.version++
		return object.None, t.Spend(q.size)
	})
	d.Method("copy(self, /)", dequeCopy)
	d.Method("__copy__(self, /)", dequeCopy)
	d.Method("__iadd__(self, value, /)", dequeAppendAll)
	d.Method("__imul__(self, value, /)", dequeRepeat)
	d.Method("__add__(self, value, /)", func(t *thread, a []value) (value, error) {
		if !a[1].IsInstance(dequeType) {
			return object.NotImplemented, nil
		}
		return onDequeCopy(t, a, dequeAppendAll)
	})
	for _, name := range [...]string{"__mul__", "__rmul__"} {
		d.Method(name+"(self, value, /)", func(t *thread, a []value) (value, error) { return onDequeCopy(t, a, dequeRepeat) })
	}
	d.Compare(dequeCompare)
	d.Method("__repr__(self, /)", dequeRepr)
	d.Method("__reduce__(self, /)", dequeReduce)
}

func dequeInit(t *thread, a []value) (value, error) {
	limit := unbounded
	if !a[2].IsNone() {
		if _, ok := a[2].AsInt(); !ok {
			return value{}, object.TypeErrorf("an integer is required")
		}
		var err error
		if limit, err = t.ToInt(a[2]); err != nil {
			return value{}, err
		}
		if limit < 0 {
			return value{}, object.ValueErrorf("maxlen must be non-negative")
		}
	}
	q := dequeOf(a[0])
	q.clear()
	q.limit = limit
	return object.None, q.extend(t, a[1], false)
}

func (q *deque) extend(t *thread, iterable value, left bool) error {
	if other, _ := object.As[*deque](iterable); other == q {
		items, err := q.snapshot(t)
		if err != nil {
			return err
		}
		iterable = object.Ref(items)
	}
	return t.Each(iterable, func(v value) error { return q.push(t, v, left) })
}

func withDequePosition(use func(t *thread, q *deque, i int, a []value) value) object.Func {
	return func(t *thread, a []value) (value, error) {
		if !t.HasIndex(a[1]) {
			return value{}, object.TypeErrorf("sequence index must be integer, not '%s'", a[1].TypeName())
		}
		i, err := builtins.IndexSized(t, a[1], object.IndexError)
		if err != nil {
			return value{}, err
		}
		q := dequeOf(a[0])
		if i < 0 {
			i += q.size
		}
		if uint(i) >= uint(q.size) {
			return value{}, object.IndexErrorf("deque index out of range")
		}
		return use(t, q, i, a), nil
	}
}

// find returns the first position of an item between two others, or -1. If a comparison changes the deque, it raises onChange.
func (q *deque) find(t *thread, item value, from, to int, onChange *object.Type) (int, error) {
	version := q.version
	for i := from; i < min(to, q.size); i++ {
		same, err := t.Equal(*q.at(i), item)
		if err == nil {
			err = t.Tick()
		}
		switch {
		case err != nil:
			return -1, err
		case q.version != version:
			return -1, dequeMutated(onChange)
		case same:
			return i, nil
		}
	}
	return -1, nil
}

func dequeIndex(t *thread, a []value) (value, error) {
	q := dequeOf(a[0])
	from, to, err := builtins.SearchBounds(t, a[2], a[3], q.Len)
	if err != nil {
		return value{}, err
	}
	i, err := q.find(t, a[1], from, to, object.RuntimeError)
	if i < 0 && err == nil {
		err = object.ValueErrorf("deque.index(x): x not in deque")
	}
	return object.Int(i), err
}

func dequeInsert(t *thread, a []value) (value, error) {
	i, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	q := dequeOf(a[0])
	if q.size == q.limit {
		return value{}, object.IndexErrorf("deque already at its maximum size")
	}
	if i < 0 {
		i += q.size
	}
	return object.None, q.insert(t, min(max(i, 0), q.size), a[2])
}

func dequeCopy(t *thread, a []value) (value, error) {
	args := []value{a[0]}
	if limit := dequeOf(a[0]).limit; limit != unbounded {
		args = append(args, object.Int(limit))
	}
	copied, err := t.Call(object.Ref(a[0].Type()), args...)
	if err == nil && !copied.IsInstance(dequeType) {
		err = object.TypeErrorf("%s() must return a deque, not %s", a[0].TypeName(), copied.TypeName())
	}
	return copied, err
}

// onDequeCopy applies an in-place operator to a copy of the receiver.
func onDequeCopy(t *thread, a []value, inPlace object.Func) (value, error) {
	copied, err := dequeCopy(t, a)
	if err != nil {
		return value{}, err
	}
	t.Keep(copied)
	return inPlace(t, []value{copied, a[1]})
}

func dequeAppendAll(t *thread, a []value) (value, error) {
	return a[0], dequeOf(a[0]).extend(t, a[1], false)
}

func dequeRepeat(t *thread, a []value) (value, error) {
	if !t.HasIndex(a[1]) {
		return object.NotImplemented, nil
	}
	times, err := builtins.IndexSized(t, a[1], object.OverflowError)
	if err != nil {
		return value{}, err
	}
	q := dequeOf(a[0])
	if times <= 0 || q.size == 0 {
		q.clear()
		return a[0], nil
	}
	if q.limit != unbounded && times > q.limit/q.size {
		times = q.limit/q.size + 1
	}
	if budget.Product(times, q.size*object.ValueSize) < 0 {
		return value{}, budget.ErrMemory
	}
	items, err := q.snapshot(t)
	for ; times > 1 && err == nil; times-- {
		err = q.extend(t, object.Ref(items), false)
	}
	return a[0], err
}

func dequeCompare(t *thread, o op.Compare, self, other value) (value, error) {
	peer, ok := object.As[*deque](other)
	if !ok {
		return object.NotImplemented, nil
	}
	q := dequeOf(self)
	if o.IsEquality() && (q == peer || q.size != peer.size) {
		return object.Bool((q == peer) == (o == op.Eq)), nil
	}
	left, err := q.snapshot(t)
	if err != nil {
		return value{}, err
	}
	right, err := peer.snapshot(t)
	if err != nil {
		return value{}, err
	}
	return t.CompareItems(o, &left.Items, &right.Items)
}

func dequeRepr(t *thread, a []value) (value, error) {
	if !t.EnterRepr(a[0].Object()) {
		return t.NewASCII("[...]"), nil
	}
	defer t.LeaveRepr()
	items, err := t.ToList(a[0])
	if err != nil {
		return value{}, err
	}
	b := t.NewBuilder()
	b.WriteString(a[0].Type().Name + "([")
	builtins.WriteReprs(t, &b, object.Ref(items))
	b.Byte(']')
	if limit := dequeOf(a[0]).limit; limit != unbounded {
		b.WriteString(", maxlen=")
		b.Int(int64(limit))
	}
	b.Byte(')')
	return b.Str()
}

func dequeReduce(t *thread, a []value) (value, error) {
	state, err := t.CallMethod(a[0], nameGetState)
	if err != nil {
		return value{}, err
	}
	items, err := builtins.IterValue(t, a[0])
	if err != nil {
		return value{}, err
	}
	args := t.NewTuple()
	if limit := dequeOf(a[0]).limit; limit != unbounded {
		args = t.NewTuple(args, object.Int(limit))
	}
	return t.NewTuple(object.Ref(a[0].Type()), args, state, items), nil
}
