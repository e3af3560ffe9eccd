package lifetime

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Recipe implements object.Rebuildable.
func (k *Token) Recipe(*object.Thread) object.Recipe {
	if k.cleanUp.Present() {
		return object.Recipe{Refusal: "an archive that is being written"}
	}
	return object.Recipe{Name: "token"}
}

// Recipe implements object.Rebuildable.
func (k *Link) Recipe(*object.Thread) object.Recipe {
	return object.Recipe{Name: "weak_link", State: []object.Value{k.referent(), k.owner, k.callback}}
}

// Restore implements object.Restorable.
func (k *Link) Restore(t *object.Thread, state []object.Value) error {
	if len(state) != 3 || k.target != nil || state[0].IsInline() && !state[0].IsNone() {
		return object.ErrRecipe
	}
	k.owner, k.callback = state[1], state[2]
	if target := state[0]; !target.IsNone() {
		k.target = target.Object()
		Watched(t).attach(k)
	}
	return nil
}

func (e entry) awaitsDel() bool {
	_, isNative := e.target.(Finalizer)
	return e.finalizes && !isNative
}

// awaitingDel lists the objects whose __del__ has yet to be called, oldest first.
func awaitingDel(t *object.Thread) (object.Value, string) {
	var all []object.Value
	l := object.StateIfAny[Watchlist](t)
	if l != nil {
		for _, e := range slices.Concat(l.dropped, l.entries) {
			if e.awaitsDel() {
				all = append(all, object.Ref(e.target))
			}
		}
	}
	if all == nil && (l == nil || !l.mayHaveRevived) {
		return object.Value{}, ""
	}
	return t.NewTuple(all...), ""
}

// setAwaitingDel replaces those that making the objects has added, which depend on the order of the load.
func setAwaitingDel(t *object.Thread, v object.Value) error {
	all, ok := v.ExactItems()
	if !ok || slices.ContainsFunc(all, func(o object.Value) bool { return o.IsInline() || !o.Type().IsClass() }) {
		return object.ErrRecipe
	}
	l := Watched(t)
	others := slices.DeleteFunc(l.entries, entry.awaitsDel)
	l.entries, l.linked, l.mayHaveRevived = nil, nil, true
	for _, o := range all {
		l.Add(o.Object())
	}
	l.entries = append(l.entries, others...) // an object's __del__ comes before the callbacks of its weak references
	return nil
}

func saveDuties(t *object.Thread) (object.Value, string) {
	d := object.State[duties](t)
	if len(d.atCallEnd)+len(d.atExit) == 0 {
		return object.Value{}, ""
	}
	return t.NewTuple(t.NewTuple(d.atCallEnd...), t.NewTuple(d.atExit...)), ""
}

func restoreDuties(t *object.Thread, v object.Value) error {
	both, _ := v.ExactItems()
	if !object.Fits(both, object.TupleType, object.TupleType) {
		return object.ErrRecipe
	}
	d := object.State[duties](t)
	d.atCallEnd, d.atExit = slices.Clone(object.Self[*object.Tuple](both[0]).Items), slices.Clone(object.Self[*object.Tuple](both[1]).Items)
	return nil
}

func init() {
	object.RegisterSetting("the functions that run at exit", object.Setting{Get: saveDuties, Set: restoreDuties})
	object.RegisterSetting("the objects that have __del__", object.Setting{Get: awaitingDel, Set: setAwaitingDel})
	object.RegisterMaker("weak_link", 0, func(t *object.Thread, _ []object.Value) (object.Value, error) {
		t.Note(linkSize)
		return object.Ref(&Link{owner: object.None, callback: object.None}), nil
	})
	object.RegisterMaker("token", 0, func(t *object.Thread, _ []object.Value) (object.Value, error) { return object.Ref(NewToken(t)), nil })
}
