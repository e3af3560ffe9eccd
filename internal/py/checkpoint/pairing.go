package checkpoint

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/py/object"
)

// pairing matches a session's objects with the places of a fresh import, one to one, and lists how they differ.
//
// A script may have put its own object where the library's was, and the two may then be paired. That does no
// harm: both are made from the same arguments, and the loader gives the library's all the state of the script's.
type pairing struct {
	describer
	fresh   *catalog
	places  map[*object.Header]*place
	taken   map[*place]bool
	pairs   []pair
	changes []change
}

type pair struct {
	live        value
	place       *place
	description description
}

// change is a new state for a paired object or, if key is present, for one name of a namespace.
type change struct {
	pair
	key, value value
	// last moves a name that is there already to the end.
	last bool
}

func pairWithLibrary(s describer, fresh *catalog) (*pairing, error) {
	p := &pairing{describer: s, fresh: fresh, places: map[*object.Header]*place{}, taken: map[*place]bool{}}
	p.match(object.Ref(s.t.Modules), child{place: fresh.places[0]})
	for next := 0; next < len(p.pairs); next++ {
		p.compare(p.pairs[next])
		if err := s.t.Tick(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// match reports whether a value is what a fresh import has, or can stand for it. It recurses only as deep as the library's own arguments go.
func (p *pairing) match(live value, fresh child) bool {
	if fresh.place == nil || isConstant(live) {
		return fresh.place == nil && sameConstant(live, fresh.constant)
	}
	h, place := object.HeaderOf(live), fresh.place
	if p.places[h] != nil || p.taken[place] {
		return p.places[h] == place
	}
	var d description
	if dict, isDict := live.Object().(*object.Dict); isDict && dict != p.globals {
		d.tag = tagDict
	} else {
		d = p.describe(live)
	}
	if d.refusal != "" || d.tag != place.tag || d.name != place.recipe || !slices.EqualFunc(d.args, place.args, p.match) {
		return false
	}
	p.places[h], p.taken[place], p.pairs = place, true, append(p.pairs, pair{live, place, d})
	return true
}

func (p *pairing) compare(x pair) {
	if x.description.tag == tagDict {
		if namespace := p.namespaceOf(x.live); namespace != nil && x.place.keys != nil {
			p.compareNamespace(x, namespace)
			return
		}
		x.description = p.describe(x.live)
	}
	state := x.description.state
	same := len(state) == len(x.place.state) && x.place.keys == nil
	for i := 0; i < min(len(state), len(x.place.state)) && x.place.keys == nil; i++ {
		// The hashes follow from the keys, once the loader has given those their ids.
		isHash := x.description.tag == tagDict && i%3 == 2
		same = (isHash || p.match(state[i], x.place.state[i])) && same
	}
	if !same {
		p.changes = append(p.changes, change{pair: x})
	}
}

func (p *pairing) compareNamespace(x pair, namespace *object.Dict) {
	kept, previous, reordered := 0, -1, false
	for key, v := range namespace.All() {
		p.t.Owe(1)
		name, _ := textOf(key)
		position, existed := x.place.keys[name]
		if !existed && namespace == p.t.Builtins && hostcall.NameOf(v) == name {
			continue // each call brings its own
		}
		reordered, previous = reordered || !existed || position < previous, position
		if existed {
			kept++
		}
		if same := existed && p.match(v, x.place.state[position]); !same || reordered {
			p.changes = append(p.changes, change{pair: x, key: key, value: v, last: reordered})
		}
	}
	if kept == len(x.place.keys) {
		return
	}
	var deleted []string
	for name := range x.place.keys {
		if namespace.GetName(name).Absent() {
			deleted = append(deleted, name)
		}
	}
	slices.Sort(deleted)
	for _, name := range deleted {
		p.changes = append(p.changes, change{pair: x, key: p.t.NewStr(name)})
	}
}
