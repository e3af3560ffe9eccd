package builtins

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

const maxDimensions = 64

func (m *memoryView) dimensions() []int {
	if m.shape == nil {
		return []int{m.count}
	}
	return m.shape
}

func (m *memoryView) strides() []int {
	strides, stride := slices.Clone(m.dimensions()), m.stride
	for i, length := range slices.Backward(strides) {
		strides[i], stride = stride, stride*length
	}
	return strides
}

func memoryTuple(t *thread, numbers []int) value {
	items := make([]value, len(numbers))
	for i, n := range numbers {
		items[i] = object.Int(n)
	}
	return t.NewTuple(items...)
}

// itemsIn returns how many items an array of some dimensions has, or -1 if that is too many.
func itemsIn(dimensions []int) int {
	count := 1
	for _, length := range dimensions {
		count = budget.Product(count, length)
	}
	return count
}

func (m *memoryView) reshape(argument value) error {
	lengths, ok := argument.Base().ExactItems()
	switch {
	case !ok:
		return object.TypeErrorf("shape must be a list or a tuple")
	case len(lengths) == 0:
		return object.Errorf(object.NotImplementedError, "a memoryview of no dimensions is not supported here; use the shape [1]")
	case len(lengths) > maxDimensions:
		return object.ValueErrorf("memoryview: number of dimensions must not exceed %d", maxDimensions)
	}
	shape := make([]int, len(lengths))
	for i, length := range lengths {
		n, ok := length.AsInt()
		if !ok {
			return object.TypeErrorf("memoryview.cast(): elements of shape must be integers")
		}
		if shape[i] = int(n.SmallInt()); shape[i] <= 0 {
			return object.ValueErrorf("memoryview.cast(): elements of shape must be integers > 0")
		}
	}
	if itemsIn(shape) != m.count {
		return object.TypeErrorf("memoryview: product(shape) * itemsize != buffer size")
	}
	if len(shape) > 1 {
		m.shape = shape
	}
	return nil
}

func errSubView() error {
	return object.Errorf(object.NotImplementedError, "multi-dimensional sub-views are not implemented")
}

// slice selects along the first dimension.
func (m *memoryView) slice(t *thread, slice *object.Slice) (*memoryView, error) {
	part := m.derive(t)
	bounds, err := slice.Bounds(t)
	if err != nil {
		return nil, err
	}
	dimensions := m.dimensions()
	rows, rowSize := bounds.Fit(dimensions[0]), itemsIn(dimensions[1:])
	part.count, part.offset, part.stride = rows*rowSize, m.at(bounds.Start*rowSize), m.stride*bounds.Step
	if m.shape != nil {
		if bounds.Step != 1 {
			return nil, errSubView()
		}
		part.shape = append([]int{rows}, m.shape[1:]...)
	}
	return part, nil
}

// position returns which item an index, or a tuple of one for each dimension, selects.
func (m *memoryView) position(t *thread, key value) (position int, err error) {
	indexes, dimensions := []value{key}, m.dimensions()
	if tuple, ok := key.Object().(*object.Tuple); ok {
		indexes = tuple.Items
	}
	switch {
	case slices.ContainsFunc(indexes, func(index value) bool { return !t.HasIndex(index) }):
		return 0, object.TypeErrorf("memoryview: invalid slice key")
	case len(indexes) < len(dimensions):
		return 0, errSubView()
	case len(indexes) > len(dimensions):
		return 0, object.TypeErrorf("cannot index %d-dimension view with %d-element tuple", len(dimensions), len(indexes))
	}
	for d, index := range indexes {
		i, err := IndexSized(t, index, object.IndexError)
		if err != nil {
			return 0, err
		}
		i, ok := textFit(i, dimensions[d])
		if !ok {
			return 0, object.IndexErrorf("index out of bounds on dimension %d", d+1)
		}
		position = position*dimensions[d] + i
	}
	return position, nil
}

// toList returns the nested lists of the items from first on.
func (m *memoryView) toList(t *thread, dimensions []int, first int) (value, error) {
	if len(dimensions) == 0 {
		return m.get(t, first)
	}
	list, err := t.NewListCap(dimensions[0])
	rowSize := itemsIn(dimensions[1:])
	for i := 0; i < dimensions[0] && err == nil; i++ {
		var row value
		if row, err = m.toList(t, dimensions[1:], first+i*rowSize); err == nil {
			list.Items, err = append(list.Items, row), t.Tick()
		}
	}
	return object.Ref(list), err
}
