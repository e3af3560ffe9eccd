package asyncio

import "github.com/sandboa/sandboa/internal/py/object"

var gatherType = object.NewType("asyncio.tasks._GatheringFuture", futureType, 0)

// gathering completes the future of a gather from its children.
type gathering struct {
	object.Header
	returnExceptions, cancelRequested bool

	outer    *Future
	children []*Future
	left     int
}

func (*gathering) Type() *object.Type { return object.ObjectType }

func (g *gathering) Walk(w *object.Walker) {
	w.Add(48 + 8*cap(g.children))
	object.Visit(w, g.outer)
	object.Visit(w, g.children...)
}

func (g *gathering) visit(w *object.Walker) { w.Object(g) }

func (g *gathering) release(*scheduler) { g.children = nil }

func gather(s *scheduler, a []object.Value) (object.Value, error) {
	t, awaitables := s.t, a[1:]
	returnExceptions, err := t.Truth(a[0])
	if err == nil {
		err = t.ChargeItems(len(awaitables), 48)
	}
	if err != nil {
		return object.Value{}, err
	}
	outer := s.newFuture(s.eventLoop())
	if len(awaitables) == 0 {
		outer.resolve(s, object.Ref(t.NewList(nil)))
		return object.Ref(outer), nil
	}
	g := &gathering{returnExceptions: returnExceptions, outer: outer, children: make([]*Future, 0, len(awaitables))}
	t.Keep(object.Ref(g))
	ended, err := g.adopt(s, awaitables)
	if err != nil {
		outer.markCancelled(s, object.None)
		return object.Value{}, err
	}
	outer.SetType(gatherType)
	outer.source = g
	for _, child := range ended {
		if err := g.react(s, child); err != nil {
			return object.Value{}, err
		}
	}
	return object.Ref(outer), nil
}

// adopt makes a child of each awaitable, the same one for the same awaitable, and returns those that have ended already.
func (g *gathering) adopt(s *scheduler, awaitables []object.Value) (ended []*Future, err error) {
	const maxScanned = 16
	var seen map[object.Object]*Future
	if len(awaitables) > maxScanned {
		seen = make(map[object.Object]*Future, len(awaitables))
	}
	for i, v := range awaitables {
		child := seen[v.Object()]
		for j := 0; j < i && seen == nil; j++ {
			if awaitables[j].Is(v) {
				child = g.children[j]
			}
		}
		if child == nil {
			if child, err = gatherChild(s, g.outer.loop, v); err != nil {
				return nil, err
			}
			if g.left++; child.state == pending {
				child.whenDone(s, g)
			} else {
				ended = append(ended, child)
			}
			if seen != nil {
				seen[v.Object()] = child
			}
		}
		g.children = append(g.children, child)
	}
	return ended, nil
}

func gatherChild(s *scheduler, loop *Loop, v object.Value) (*Future, error) {
	if err := s.t.Tick(); err != nil {
		return nil, err
	}
	if _, isList := v.Object().(*object.List); isList {
		_, err := s.t.HashKey(v)
		return nil, withNote(s.t, err, "gather takes awaitables as separate arguments: asyncio.gather(*items)")
	}
	return s.ensureFuture(loop, v)
}

func withNote(t *object.Thread, err error, note string) error {
	e := object.Catch(err)
	if e == nil {
		return err
	}
	if _, err := t.CallMethod(object.Ref(e), t.MakeStr("add_note"), t.NewASCII(note)); err != nil {
		return err
	}
	return e
}

func (g *gathering) cancelChildren(s *scheduler, message object.Value) (anyAccepted bool, err error) {
	for _, child := range g.children {
		accepted, err := child.callCancel(s, message)
		if err != nil {
			return false, err
		}
		anyAccepted = anyAccepted || accepted
	}
	s.t.Owe(len(g.children))
	g.cancelRequested = g.cancelRequested || anyAccepted
	return anyAccepted, nil
}

func (g *gathering) react(s *scheduler, child *Future) error {
	g.left--
	child.retrieved = true
	if g.outer.state != pending {
		return nil
	}
	if !g.returnExceptions {
		if e := child.failure(); e != nil {
			g.outer.reject(s, e)
			return nil
		}
	}
	switch {
	case g.left > 0 || g.outer.source == nil:
	case g.cancelRequested:
		g.outer.reject(s, g.children[len(g.children)-1].cancelledError())
	default:
		s.t.Note(len(g.children)*object.ValueSize + 32)
		g.outer.resolve(s, object.Ref(&object.List{Items: g.results(s.t)}))
	}
	return nil
}

func (g *gathering) results(t *object.Thread) []object.Value {
	results := make([]object.Value, len(g.children))
	for i, child := range g.children {
		switch {
		case child.state == cancelled:
			message := child.result
			if !message.Given() {
				message = object.Ref(object.EmptyStr)
			}
			t.Note(object.ExceptionSize)
			results[i] = object.Ref(object.NewException(CancelledError, message))
		case child.exception != nil:
			results[i] = object.Ref(child.exception)
		default:
			results[i] = child.result
		}
	}
	return results
}
