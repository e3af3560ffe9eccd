package object

const (
	// maxSearched bounds the values that one search looks at, and maxEntered the containers that it looks into.
	maxSearched = 4096
	maxEntered  = 256
)

// Conduit is a native object that works through another, as a text stream does through a binary one.
type Conduit interface{ Wrapped() Value }

// search is a breadth-first search that gives up early. It marks nothing, so it may meet an object twice.
type search struct {
	target Object
	queue  []Object
	left   int
	found  bool
}

// IsNearby reports whether o can be reached in a few steps from the variables of the
// running code. Unlike a memory walk, it takes no longer in a large session. It never
// looks at temporaries, which may be stale, so true means that the script holds o.
func (t *Thread) IsNearby(o Object) bool {
	s := search{target: o, left: maxSearched}
	t.Engine.Variables(func(values []Value) bool {
		s.add(values...)
		return !s.found && s.left > 0
	})
	for i := 0; i < len(s.queue) && !s.found && s.left > 0; i++ {
		s.enter(s.queue[i])
	}
	t.Owe((maxSearched - s.left) / 4)
	return s.found
}

func (s *search) add(values ...Value) {
	values = values[:min(len(values), s.left)]
	s.left -= len(values)
	for i := range values {
		switch o := values[i].ref.(type) {
		case nil, intTag, wordTag, floatTag, boolTag, noneTag, *Str, *Type, *Module:
		default:
			s.found = s.found || o == s.target
			s.queue = append(s.queue, o)
		}
	}
}

func (s *search) addFew(values []Value) {
	if len(values) <= maxEntered {
		s.add(values...)
	}
}

func (s *search) enter(o Object) {
	switch o := o.(type) {
	case *Dict:
		s.addFew(o.values)
	case *List:
		s.addFew(o.Items)
	case *Tuple:
		s.addFew(o.Items)
	case *Cell:
		s.add(o.Value)
	case *BoundMethod:
		s.add(o.Self)
	case Attributed:
		i := o.AsInstance()
		s.addFew(i.attrs.values)
		if i.moved != nil {
			s.addFew(i.moved.values)
		}
	}
	if conduit, ok := o.(Conduit); ok {
		s.add(conduit.Wrapped())
	}
}

// Slots returns the dict's values, among which some may be absent, until it next changes.
func (d *Dict) Slots() []Value { return d.values }
