package array

import (
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/support/packed"
)

const atEnd = math.MaxInt

func defineSequence(d *object.TypeDef) {
	d.New("(cls, /, *args, **kwargs)", newArray)
	d.Generic()
	d.Unhashable()
	d.Compare(compare)
	method(d, "__len__(self, /)", func(a *array, _ *thread, _ []value) (value, error) { return object.Int(a.length()), nil })
	method(d, "__iter__(self, /)", func(a *array, t *thread, _ []value) (value, error) {
		t.Note(24)
		return object.Ref(&iterator{array: a}), nil
	})
	method(d, "__getitem__(self, key, /)", (*array).getItem).Shortcut = getShortcut
	procedure(d, "__setitem__(self, key, value, /)", func(a *array, t *thread, args []value) error {
		return a.setItem(t, args[0], args[1])
	}).Shortcut = setShortcut
	procedure(d, "__delitem__(self, key, /)", func(a *array, t *thread, args []value) error { return a.setItem(t, args[0], value{}) })
	method(d, "__contains__(self, key, /)", func(a *array, t *thread, args []value) (value, error) {
		i, err := a.find(t, args[0], 0, atEnd)
		return object.Bool(i >= 0), err
	})
	for _, signature := range [...]string{"__copy__(self, /)", "__deepcopy__(self, memo, /)"} {
		method(d, signature, func(a *array, t *thread, _ []value) (value, error) { return a.repeated(t, 1) })
	}
	method(d, "__add__(self, value, /)", (*array).add)
	for _, name := range [...]string{"__mul__", "__rmul__", "__imul__"} {
		d.Method(name+"(self, value, /)", func(t *thread, args []value) (value, error) {
			if !t.HasIndex(args[1]) {
				return object.NotImplemented, nil
			}
			count, err := t.ToInt(args[1])
			if err != nil {
				return value{}, err
			}
			if name == "__imul__" {
				return args[0], object.Self[*array](args[0]).bytes.Repeat(t, count)
			}
			return object.Self[*array](args[0]).repeated(t, count)
		})
	}
	d.Method("__iadd__(self, value, /)", func(t *thread, args []value) (value, error) {
		if !args[1].IsInstance(arrayType) {
			return value{}, object.TypeErrorf(`can only extend array with array (not "%s")`, args[1].TypeName())
		}
		return args[0], object.Self[*array](args[0]).extend(t, args[1:])
	})
	procedure(d, "append(self, v, /)", func(a *array, t *thread, args []value) error { return a.insertAt(t, atEnd, args[0]) })
	procedure(d, "insert(self, i, v, /)", func(a *array, t *thread, args []value) error {
		i, err := t.ToInt(args[0])
		if err != nil {
			return err
		}
		return a.insertAt(t, i, args[1])
	})
	procedure(d, "extend(self, bb, /)", (*array).extend)
	procedure(d, "clear(self, /)", func(a *array, t *thread, _ []value) error { return a.splice(t, 0, a.length(), "") })
	procedure(d, "reverse(self, /)", func(a *array, t *thread, _ []value) error {
		slices.Reverse(a.bytes.Data)
		return a.byteSwap(t, nil)
	})
	procedure(d, "remove(self, v, /)", (*array).remove)
	method(d, "pop(self, i=-1, /)", (*array).pop)
	method(d, "count(self, v, /)", (*array).count)
	method(d, "index(self, v, start=0, stop=None, /)", (*array).index)
}

// placeOf returns the bytes from an item on, for an array of numbers and an index from its start. Otherwise it returns nil.
func placeOf(args []value, count int) (*array, []byte) {
	if len(args) != count || !args[1].IsSmallInt() {
		return nil, nil
	}
	a, ok := args[0].Object().(*array)
	if i := uint64(args[1].SmallInt()); ok && i < math.MaxInt32 && (i+1)*uint64(a.item.Size) <= uint64(len(a.bytes.Data)) && !a.isText() {
		return a, a.bytes.Data[i*uint64(a.item.Size):]
	}
	return nil, nil
}

func getShortcut(t *thread, args []value) value {
	if a, place := placeOf(args, 2); a != nil {
		return a.item.Value(t, packed.Get(a.item, place))
	}
	return value{}
}

func setShortcut(_ *thread, args []value) value {
	if a, place := placeOf(args, 3); a != nil {
		if bits, ok := a.item.PlainBits(&args[2]); ok {
			a.item.Put(place, bits)
			return object.None
		}
	}
	return value{}
}

func (a *array) repeated(t *thread, count int) (value, error) {
	result := emptyArray(t, a.item)
	if err := result.extend(t, []value{object.Ref(a)}); err != nil {
		return value{}, err
	}
	return object.Ref(result), result.bytes.Repeat(t, count)
}

func (a *array) add(t *thread, args []value) (value, error) {
	other, ok := object.As[*array](args[0])
	if !ok {
		return value{}, object.TypeErrorf(`can only append array (not "%s") to array`, args[0].TypeName())
	}
	if other.item != a.item {
		return value{}, object.TypeErrorf("bad argument type for built-in operation")
	}
	result, err := a.repeated(t, 1)
	if err != nil {
		return value{}, err
	}
	return result, object.Self[*array](result).extend(t, args)
}

func (a *array) extend(t *thread, args []value) error {
	other, ok := object.As[*array](args[0])
	switch {
	case !ok:
		return a.appendEach(t, args[0])
	case other.item != a.item:
		return object.TypeErrorf("can only extend with array of same kind")
	}
	return a.fromBytes(t, args)
}

// position resolves an index, after any Python code has run.
func (a *array) position(t *thread, key value, outOfRange string) (int, error) {
	if !key.IsSmallInt() && !t.HasIndex(key) {
		return 0, object.TypeErrorf("array indices must be integers")
	}
	i, err := builtins.IndexSized(t, key, object.IndexError)
	if i < 0 {
		i += a.length()
	}
	if err == nil && uint(i) >= uint(a.length()) {
		err = object.IndexErrorf("%s index out of range", outOfRange)
	}
	return i, err
}

func (a *array) getItem(t *thread, args []value) (value, error) {
	slice, ok := args[0].Object().(*object.Slice)
	if !ok {
		i, err := a.position(t, args[0], "array")
		if err != nil {
			return value{}, err
		}
		return a.at(t, i)
	}
	bounds, err := slice.Bounds(t)
	if err != nil {
		return value{}, err
	}
	count, size, result := bounds.Fit(a.length()), a.item.Size, emptyArray(t, a.item)
	if err := result.bytes.Splice(t, 0, 0, count*size); err != nil {
		return value{}, err
	}
	for n := range count {
		copy(result.bytes.Data[n*size:][:size], a.bytes.Data[(bounds.Start+n*bounds.Step)*size:])
	}
	return object.Ref(result), t.Spend(count)
}

// setItem deletes if v is absent.
func (a *array) setItem(t *thread, key, v value) (err error) {
	if slice, ok := key.Object().(*object.Slice); ok {
		return a.setSlice(t, slice, v)
	}
	var bits uint64
	if v.Present() {
		if bits, err = a.bitsOf(t, v); err != nil {
			return err
		}
	}
	i, err := a.position(t, key, "array assignment")
	switch {
	case err != nil:
		return err
	case v.Absent():
		return a.splice(t, i, i+1, "")
	}
	a.item.Put(a.bytes.Data[i*a.item.Size:], bits)
	return nil
}

func (a *array) setSlice(t *thread, slice *object.Slice, v value) error {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	var content string
	if v.Present() {
		other, ok := object.As[*array](v)
		if !ok {
			return object.TypeErrorf(`can only assign array (not "%s") to array slice`, v.TypeName())
		}
		if other.item != a.item {
			return object.TypeErrorf("bad argument type for built-in operation")
		}
		if content, err = t.BytesOf(v); err != nil {
			return err
		}
	}
	count, size := bounds.Fit(a.length()), a.item.Size
	switch {
	case bounds.Step == 1:
		return a.splice(t, bounds.Start, bounds.Start+count, content)
	case content == "":
		return a.bytes.DeleteEvery(t, bounds, count, size)
	case len(content) != count*size:
		return object.ValueErrorf("attempt to assign array of size %d to extended slice of size %d", len(content)/size, count)
	}
	for n := range count {
		copy(a.bytes.Data[(bounds.Start+n*bounds.Step)*size:], content[n*size:][:size])
	}
	return t.Spend(count)
}

func (a *array) pop(t *thread, args []value) (value, error) {
	i, err := t.ToInt(args[0])
	if err != nil {
		return value{}, err
	}
	if a.length() == 0 {
		return value{}, object.IndexErrorf("pop from empty array")
	}
	if i, err = a.position(t, object.Int(i), "pop"); err != nil {
		return value{}, err
	}
	v, err := a.at(t, i)
	if err != nil {
		return value{}, err
	}
	return v, a.splice(t, i, i+1, "")
}

func (a *array) find(t *thread, wanted value, from, to int) (int, error) {
	for i := from; i < min(to, a.length()); i++ {
		v, err := a.at(t, i)
		if err == nil {
			err = t.Tick()
		}
		if err != nil {
			return -1, err
		}
		if same, err := t.Holds(op.Eq, v, wanted); same || err != nil {
			return i, err
		}
	}
	return -1, nil
}

func (a *array) remove(t *thread, args []value) error {
	i, err := a.find(t, args[0], 0, atEnd)
	switch {
	case err != nil || i >= a.length():
		return err
	case i < 0:
		return object.ValueErrorf("array.remove(x): x not in array")
	}
	return a.splice(t, i, i+1, "")
}

func (a *array) count(t *thread, args []value) (value, error) {
	for count, from := 0, 0; ; count++ {
		i, err := a.find(t, args[0], from, atEnd)
		if i < 0 || err != nil {
			return object.Int(count), err
		}
		from = i + 1
	}
}

func (a *array) index(t *thread, args []value) (value, error) {
	bounds, err := (&object.Slice{Start: args[1], Stop: args[2], Step: object.None}).Bounds(t)
	if err != nil {
		return value{}, err
	}
	bounds.Fit(a.length())
	i, err := a.find(t, args[0], bounds.Start, bounds.Stop)
	if i < 0 && err == nil {
		err = object.ValueErrorf("array.index(x): x not in array")
	}
	return object.Int(i), err
}

func compare(t *thread, o op.Compare, self, other value) (value, error) {
	x := object.Self[*array](self)
	y, ok := object.As[*array](other)
	if !ok {
		return object.NotImplemented, nil
	}
	for i := range min(x.length(), y.length()) {
		left, leftErr := x.at(t, i)
		right, rightErr := y.at(t, i)
		for _, err := range [...]error{leftErr, rightErr, t.Tick()} {
			if err != nil {
				return value{}, err
			}
		}
		if same, err := t.Holds(op.Eq, left, right); err != nil {
			return value{}, err
		} else if !same {
			return t.Compare(o, left, right)
		}
	}
	return object.Bool(o.Holds(x.length() - y.length())), nil
}
