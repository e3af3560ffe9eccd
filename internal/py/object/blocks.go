package object

// An allocation costs far more than its bytes, so a small container and its items share one. Go can size
// such a block only by a type, hence the tables. A container that outgrows its block must empty the
// room, or that would keep objects alive which no memory walk counts.

type (
	tupleWith[Room any] struct {
		Tuple
		room Room
	}
	listWith[Room any] struct {
		List
		room Room
	}
	dictWith[Room any] struct {
		Dict
		room Room
	}
	namedRowWith[Room any] struct {
		Derived
		tuple Tuple
		room  Room
	}
	instanceWith[Room any] struct {
		Instance
		room Room
	}
)

// maxInlineValues is the most values that share an allocation with their dict or instance.
const maxInlineValues = 8

// blankTuple makes a tuple of n absent items.
func blankTuple(n int) *Tuple {
	switch n {
	case 0:
		return EmptyTuple
	case 1:
		block := new(tupleWith[[1]Value])
		block.Items = block.room[:]
		return &block.Tuple
	case 2:
		block := new(tupleWith[[2]Value])
		block.Items = block.room[:]
		return &block.Tuple
	case 3:
		block := new(tupleWith[[3]Value])
		block.Items = block.room[:]
		return &block.Tuple
	case 4:
		block := new(tupleWith[[4]Value])
		block.Items = block.room[:]
		return &block.Tuple
	case 5:
		block := new(tupleWith[[5]Value])
		block.Items = block.room[:]
		return &block.Tuple
	case 6:
		block := new(tupleWith[[6]Value])
		block.Items = block.room[:]
		return &block.Tuple
	case 7:
		block := new(tupleWith[[7]Value])
		block.Items = block.room[:]
		return &block.Tuple
	case 8:
		block := new(tupleWith[[8]Value])
		block.Items = block.room[:]
		return &block.Tuple
	}
	return &Tuple{Items: make([]Value, n)}
}

// blankList makes an empty list with room for at least n items.
func blankList(n int) *List {
	switch {
	case n == 0:
		return new(List)
	case n <= 1:
		block := new(listWith[[1]Value])
		block.Items, block.inline = block.room[:0], 1
		return &block.List
	case n <= 2:
		block := new(listWith[[2]Value])
		block.Items, block.inline = block.room[:0], 2
		return &block.List
	case n <= 3:
		block := new(listWith[[3]Value])
		block.Items, block.inline = block.room[:0], 3
		return &block.List
	case n <= 4:
		block := new(listWith[[4]Value])
		block.Items, block.inline = block.room[:0], 4
		return &block.List
	case n <= 6:
		block := new(listWith[[6]Value])
		block.Items, block.inline = block.room[:0], 6
		return &block.List
	case n <= 8:
		block := new(listWith[[8]Value])
		block.Items, block.inline = block.room[:0], 8
		return &block.List
	case n <= 10:
		block := new(listWith[[10]Value])
		block.Items, block.inline = block.room[:0], 10
		return &block.List
	case n <= 12:
		block := new(listWith[[12]Value])
		block.Items, block.inline = block.room[:0], 12
		return &block.List
	case n <= 16:
		block := new(listWith[[16]Value])
		block.Items, block.inline = block.room[:0], 16
		return &block.List
	}
	return &List{Items: make([]Value, 0, n)}
}

// blankDict makes an empty dict with room for at least n values.
func blankDict(n int) *Dict {
	switch {
	case n == 0:
		return new(Dict)
	case n <= 1:
		block := new(dictWith[[1]Value])
		block.values = block.room[:0]
		return &block.Dict
	case n <= 2:
		block := new(dictWith[[2]Value])
		block.values = block.room[:0]
		return &block.Dict
	case n <= 3:
		block := new(dictWith[[3]Value])
		block.values = block.room[:0]
		return &block.Dict
	case n <= 4:
		block := new(dictWith[[4]Value])
		block.values = block.room[:0]
		return &block.Dict
	case n <= 5:
		block := new(dictWith[[5]Value])
		block.values = block.room[:0]
		return &block.Dict
	case n <= 6:
		block := new(dictWith[[6]Value])
		block.values = block.room[:0]
		return &block.Dict
	case n <= maxInlineValues:
		block := new(dictWith[[maxInlineValues]Value])
		block.values = block.room[:0]
		return &block.Dict
	}
	return &Dict{values: make([]Value, 0, n)}
}

// blankInstance makes an instance with room for at least n attributes, and no class yet.
func blankInstance(n int) *Instance {
	switch {
	case n == 0:
		return new(Instance)
	case n <= 2:
		block := new(instanceWith[[2]Value])
		block.attrs.values = block.room[:0]
		return &block.Instance
	case n <= 3:
		block := new(instanceWith[[3]Value])
		block.attrs.values = block.room[:0]
		return &block.Instance
	case n <= 4:
		block := new(instanceWith[[4]Value])
		block.attrs.values = block.room[:0]
		return &block.Instance
	case n <= 6:
		block := new(instanceWith[[6]Value])
		block.attrs.values = block.room[:0]
		return &block.Instance
	case n <= maxInlineValues:
		block := new(instanceWith[[maxInlineValues]Value])
		block.attrs.values = block.room[:0]
		return &block.Instance
	}
	return &Instance{attrs: Dict{values: make([]Value, 0, n)}}
}

// blankNamedRow makes a tuple of n absent items, and the instance that is to wrap it.
func blankNamedRow(n int) (*Derived, *Tuple) {
	switch {
	case n == 0:
	case n <= 2:
		block := new(namedRowWith[[2]Value])
		block.tuple.Items = block.room[:n:n]
		return &block.Derived, &block.tuple
	case n <= 3:
		block := new(namedRowWith[[3]Value])
		block.tuple.Items = block.room[:n:n]
		return &block.Derived, &block.tuple
	case n <= 4:
		block := new(namedRowWith[[4]Value])
		block.tuple.Items = block.room[:n:n]
		return &block.Derived, &block.tuple
	case n <= 5:
		block := new(namedRowWith[[5]Value])
		block.tuple.Items = block.room[:n:n]
		return &block.Derived, &block.tuple
	case n <= 6:
		block := new(namedRowWith[[6]Value])
		block.tuple.Items = block.room[:n:n]
		return &block.Derived, &block.tuple
	case n <= 8:
		block := new(namedRowWith[[8]Value])
		block.tuple.Items = block.room[:n:n]
		return &block.Derived, &block.tuple
	}
	return new(Derived), blankTuple(n)
}

// copyValues is copy, which for a few values would spend most of its time on the call.
func copyValues(to, from []Value) {
	if len(from) > 8 {
		copy(to, from)
		return
	}
	to = to[:len(from)]
	for i := range from { //nolint:staticcheck // copy is what this avoids
		to[i] = from[i]
	}
}
