package lifetime

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

var linkType = object.NewType("_lifetime.Link", nil, 0)

// Link is the weak part of a weak reference or a proxy, which is its owner.
type Link struct {
	object.Header
	// isStrong is set once the watchlist has forgotten the link.
	isStrong bool
	// target is nil once it has been dropped.
	target object.Object
	// callback is None, or is called with the owner when the target is dropped.
	owner, callback object.Value
}

const linkSize = 80

// Type implements object.Object.
func (*Link) Type() *object.Type { return linkType }

// Walk implements object.Object.
func (k *Link) Walk(w *object.Walker) {
	w.Add(linkSize)
	w.Value(k.owner, k.callback)
	if k.isStrong {
		w.Object(k.target)
	}
}

func (k *Link) referent() object.Value {
	if k.target == nil {
		return object.None
	}
	return object.Ref(k.target)
}

// forgetUnlessReached reports whether the link was dropped itself. Only a finalizer could still come upon it.
func (k *Link) forgetUnlessReached(w *object.Walker) bool {
	if w.Reached(k) {
		return false
	}
	if !w.Reached(k.target) {
		k.target = nil
	}
	k.callback, k.isStrong = object.None, true
	return true
}

func (k *Link) notify(t *object.Thread) error {
	callback := k.callback
	k.callback = object.None
	if callback.IsNone() {
		return nil
	}
	_, err := t.Call(callback, k.owner)
	return Ignore(t, err, "Exception ignored while calling weakref callback", callback)
}

// linksOf returns the index of the entry that has an object's links, or -1.
func (l *Watchlist) linksOf(o object.Object) int {
	if l.linked == nil {
		l.linked = map[object.Object]int{}
		for i, e := range l.entries {
			if len(e.links) > 0 {
				l.linked[e.target] = i
			}
		}
	}
	if i, ok := l.linked[o]; ok {
		return i
	}
	return -1
}

func (l *Watchlist) attach(k *Link) {
	i := l.linksOf(k.target)
	if i < 0 {
		i, l.entries = len(l.entries), append(l.entries, entry{target: k.target})
		l.linked[k.target] = i
	}
	links := append(l.entries[i].links, k)
	if last := len(links) - 1; k.callback.IsNone() && last > 0 {
		// weakref.ref looks among the first few for one that it can give out again.
		l.t.Owe(last / 8)
		links = slices.Insert(links[:last], 0, k)
	}
	l.entries[i].links = links
	l.grew()
}

func defineLinks(d *object.ModuleDef) {
	d.Func("link(target, owner, callback, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		target, owner, callback := a[0], a[1], a[2]
		if target.IsInline() {
			return object.Value{}, object.TypeErrorf("cannot create weak reference to '%s' object", target.TypeName())
		}
		t.Note(linkSize)
		k := &Link{target: target.Object(), owner: owner, callback: callback}
		Watched(t).attach(k)
		return object.Ref(k), nil
	})
	d.Func("owners(target, most, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		l, owners := Watched(t), t.NewList(nil)
		most, err := t.ToInt(a[1])
		if i := l.linksOf(a[0].Object()); i >= 0 {
			links := l.entries[i].links
			for j := 0; j < min(len(links), most) && err == nil; j++ {
				if err = t.Tick(); err == nil {
					err = owners.Append(t, links[j].owner)
				}
			}
		}
		return object.Ref(owners), err
	})
	d.Func("collect()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		found, err := Watched(t).Collect()
		return object.Int(found), err
	})
}

func init() {
	linkType.Define(func(d *object.TypeDef) {
		d.Getter("target", func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.Self[*Link](self).referent(), nil
		})
		d.Getter("callback", func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.Self[*Link](self).callback, nil
		})
	})
}
