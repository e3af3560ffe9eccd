package compile

import (
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// itemsOf returns the items of a tuple or list, as a display or as a target.
func itemsOf(expr syntax.Expr) ([]syntax.Expr, bool) {
	switch e := expr.(type) {
	case *syntax.Tuple:
		return e.Elts, true
	case *syntax.List:
		return e.Elts, true
	}
	return nil, false
}

func (u *unit) assign(targets []syntax.Expr, value syntax.Expr) {
	if len(targets) > 1 {
		r := u.push(value)
		for i, target := range targets {
			u.store(target, r, i == len(targets)-1)
		}
		return
	}
	left, unpacks := itemsOf(targets[0])
	if right, ok := itemsOf(value); ok && unpacks && len(left) == len(right) && fitsRegisters(left) && fitsRegisters(right) {
		first := u.top
		for _, item := range right {
			u.push(item)
		}
		u.storeEach(left, first)
		return
	}
	mark := u.top
	r := u.expression(value, u.registerOf(targets[0]))
	u.store(targets[0], r, r >= mark)
}

// store binds a target to the value in src. If spent is set, nothing reads src afterwards.
func (u *unit) store(target syntax.Expr, src int32, spent bool) {
	mark, line := u.top, u.line
	u.at(target)
	switch e := target.(type) {
	case *syntax.Name:
		u.storeName(e.ID, src, spent)
	case *syntax.Attribute:
		u.emit(Instr{Op: SetAttr, A: src, B: u.value(e.Value), C: u.site(u.mangle(u.scope, e.Attr))})
	case *syntax.Subscript:
		container := u.value(e.Value)
		if key, ok := stringOf(e.Slice); ok {
			u.emit(Instr{Op: SetItemStr, A: src, B: container, C: u.site(key)})
		} else {
			u.emit(Instr{Op: SetItem, N: freshness(e.Slice), A: src, B: container, C: u.value(e.Slice)})
		}
	case *syntax.Starred:
		u.fail(e, "starred assignment target must be in a list or tuple")
	default:
		u.unpack(target, src, spent)
	}
	u.top, u.line = mark, line
}

func (u *unit) storeEach(targets []syntax.Expr, first int32) {
	for i, target := range targets {
		if starred, ok := target.(*syntax.Starred); ok {
			target = starred.Value
		}
		u.store(target, first+int32(i), true)
	}
}

// pairRegisters returns where the halves of a two-item target go: its own variables if it has them, or temporaries.
func (u *unit) pairRegisters(target syntax.Expr) (first, second int32, ok bool) {
	items, _ := itemsOf(target)
	if len(items) != 2 || !fitsRegisters(items) || u.top >= math.MaxUint16-2 {
		return none, none, false
	}
	first, second = u.registerOf(items[0]), u.registerOf(items[1])
	if first == none {
		first, second = u.temporary(), none // the first target may read the second's variable
	}
	if second == none {
		second = u.temporary()
	}
	return first, second, true
}

func (u *unit) storePair(target syntax.Expr, first, second int32) {
	items, _ := itemsOf(target)
	u.store(items[0], first, true)
	u.store(items[1], second, true)
}

// adjacentVariables returns the first register of targets that are plain variables in successive registers, or none.
func (u *unit) adjacentVariables(targets []syntax.Expr) int32 {
	if len(targets) == 0 || len(targets) > MaxUnpackedInPlace {
		return none
	}
	first := u.registerOf(targets[0])
	for i, target := range targets {
		if first == none || u.registerOf(target) != first+int32(i) {
			return none
		}
	}
	return first
}

func (u *unit) unpack(target syntax.Expr, src int32, spent bool) {
	if first, second, ok := u.pairRegisters(target); ok {
		u.emit(Instr{Op: UnpackPair, X: flag(spent), A: first, B: src, C: second})
		u.storePair(target, first, second)
		return
	}
	items, _ := itemsOf(target)
	in := Instr{Op: Unpack, X: flag(spent), A: u.adjacentVariables(items), B: src, C: int32(len(items))}
	if in.A == none {
		in.A = u.temporaries(len(items))
	}
	if star := slices.IndexFunc(items, isStarred); star >= 0 {
		if slices.ContainsFunc(items[star+1:], isStarred) {
			u.fail(target, "multiple starred expressions in assignment")
		}
		if star > math.MaxUint8 {
			u.fail(target, "too many expressions in star-unpacking assignment")
		}
		in.Op, in.N = UnpackStar, uint16(star)
	}
	u.emit(in)
	u.storeEach(items, in.A)
}

func (u *unit) augmentedAssign(s *syntax.AugAssign) {
	mark := u.top
	update := func(get Instr, set Instr) {
		old := u.result(u.top, none, get)
		set.A = u.binary(old, none, s.Op, op.InPlace, old, s.Value)
		u.emit(set)
	}
	switch e := s.Target.(type) {
	case *syntax.Name:
		r := u.binary(mark, u.registerOf(e), s.Op, op.InPlace, u.loadName(e.ID, none), s.Value)
		u.storeName(e.ID, r, true)
	case *syntax.Attribute:
		owner, name := u.value(e.Value), u.mangle(u.scope, e.Attr)
		update(Instr{Op: GetAttr, B: owner, C: u.site(name)}, Instr{Op: SetAttr, B: owner, C: u.site(name)})
	case *syntax.Subscript:
		container := u.value(e.Value)
		if name, ok := stringOf(e.Slice); ok {
			site := u.site(name)
			update(Instr{Op: GetItemStr, B: container, C: site}, Instr{Op: SetItemStr, B: container, C: site})
		} else {
			key := u.value(e.Slice)
			update(Instr{Op: GetItem, B: container, C: key}, Instr{Op: SetItem, N: freshness(e.Slice), B: container, C: key})
		}
	}
}

func (u *unit) annotatedAssign(s *syntax.AnnAssign) {
	if s.Value != nil {
		u.assign([]syntax.Expr{s.Target}, s.Value)
	} else if attribute, ok := s.Target.(*syntax.Attribute); ok {
		u.value(attribute.Value)
	} else if item, ok := s.Target.(*syntax.Subscript); ok {
		u.value(item.Value)
		u.value(item.Slice)
	}
	u.reachAnnotation(s)
}

func (u *unit) delete(target syntax.Expr) {
	mark := u.top
	switch e := target.(type) {
	case *syntax.Name:
		u.deleteName(e.ID)
	case *syntax.Attribute:
		u.emit(Instr{Op: DeleteAttr, B: u.value(e.Value), C: u.site(u.mangle(u.scope, e.Attr))})
	case *syntax.Subscript:
		container := u.value(e.Value)
		u.emit(Instr{Op: DeleteItem, B: container, C: u.value(e.Slice)})
	default:
		items, _ := itemsOf(target)
		for _, item := range items {
			u.delete(item)
		}
	}
	u.top = mark
}
