package observed

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/toolspec/search"
)

// fieldPattern is a name as programmers write them, with fewer digits than ids and dates have.
var fieldPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[_$@]{0,2}[A-Za-z]+(?:[_-]?[0-9]{1,3})?(?:[_-]?[A-Za-z]{2,}[0-9]{0,2}|_[a-z])*$`)
})

func looksLikeField(key string) bool {
	const longest = 40
	return len(key) <= longest && fieldPattern().MatchString(key)
}

// fieldWords are words with which the names of fields often end.
var fieldWords = sync.OnceValue(func() []string {
	return strings.Fields(`account action active address after age amount answer args at attribute author balance before body by
	category change channel child children city code color column comment config content context cost count country created currency
	cursor data date day default depth description detail directory domain duration edge email enabled end entity entities entry entries error event field
	file first flag format from group hash header height hit host href id index info input issue item key kind label language last lat latitude
	length level limit line link list lng location login lon longitude match matches max message meta metadata method min mode model more name next node note
	number object offset ok option order output owner page param parent path payload phone position prev previous price priority
	project properties property quantity query range rate reason record ref relation request response result role row schema score sha size
	source start state status stderr stdout subject success sum summary table tag target task text time timestamp title to token total type unit updated uri
	url user username value version warning weight width x y z zip`)
})

func isFieldWord(key string) bool {
	words := search.Split(key)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	return slices.Contains(fieldWords(), last) || slices.Contains(fieldWords(), strings.TrimSuffix(last, "s"))
}

// keyedByData tells a map from a record. Nothing in JSON does, so it takes for a map whatever gives no sign
// of being a record: keys that are usual for fields, values of several types, and keys that its siblings have too.
func (n *node) keyedByData() bool {
	var types []kinds
	var odd, plain, usual, repeated int
	for _, f := range n.fields {
		if f.key == "" {
			odd += f.seen
			continue
		}
		plain += f.seen
		kind := f.kinds &^ isNull
		if kind&(isInt|isFloat) != 0 {
			kind |= isInt | isFloat
		}
		if kind != 0 && !slices.Contains(types, kind) {
			types = append(types, kind)
		}
		if isFieldWord(f.key) {
			usual += f.seen
		}
		if f.repeated {
			repeated += f.seen
		}
	}
	mixed := len(types) > 1
	switch {
	case n.crowded || odd >= plain:
		return true
	case 2*usual > plain+odd:
		return false
	case odd > 0:
		return !mixed || usual == 0
	case mixed:
		return usual == 0 && 2*repeated <= plain && len(types) < 3
	}
	return usual == 0 || 2*repeated <= plain
}

// merged returns one node for the values of all of a map's keys.
func (n *node) merged() *node {
	all := new(node)
	for _, f := range n.fields {
		all.absorb(&f.node)
	}
	return all
}

// absorb adds other, which it leaves as it is.
func (n *node) absorb(other *node) {
	n.kinds, n.dicts = n.kinds|other.kinds, n.dicts+other.dicts
	n.crowded, n.partial = n.crowded || other.crowded, n.partial || other.partial
	if other.items != nil {
		if n.items == nil {
			n.items = new(node)
		}
		n.items.absorb(other.items)
	}
	for _, f := range other.fields {
		i := slices.IndexFunc(n.fields, func(own *field) bool { return own.key == f.key })
		if i < 0 {
			i, n.fields = len(n.fields), append(n.fields, &field{key: f.key})
		}
		own := n.fields[i]
		own.repeated, own.seen = own.seen > 0 || f.repeated, own.seen+f.seen
		own.absorb(&f.node)
	}
}
