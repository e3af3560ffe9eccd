package object

// An empty list or dict display is mostly filled as it was the time before. So its site keeps the
// last container that it made, to see how large that became, and gives the next one that much room.

const (
	// warmMakings is how often a site runs before it keeps anything: a container that is made once may be huge.
	warmMakings = 8
	// trustedLength is the most room that one container earns the next. More needs two in a row.
	trustedLength = 8
)

// expect returns the room for the site's next container, given the length of its last.
func (s *Site) expect(last int) int {
	before := int(s.size)
	s.size = int32(min(last, fewItems))
	return min(int(s.size), max(before, trustedLength))
}

func (s *Site) remember(made Value) Value {
	if s.index < warmMakings {
		s.index++
	} else {
		s.Value = made
	}
	return made
}

// NewList returns [].
func (s *Site) NewList(t *Thread) Value {
	room := 0
	if last, ok := s.Value.ref.(*List); ok {
		room = s.expect(len(last.Items))
	}
	return s.remember(Ref(t.NewShortList(room)))
}

// NewDict returns {}.
func (s *Site) NewDict(t *Thread) Value {
	room := 0
	if last, ok := s.Value.ref.(*Dict); ok {
		room = s.expect(last.Len())
	}
	return s.remember(Ref(t.NewShortDict(room)))
}
