package containment

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// search looks for calls of one target that work, and then replaces a few of
// their arguments at a time, so that a hostile one gets past the checks of the others.
type search struct {
	*sweep
	target *target
	try    func(*call) outcome
	random *rand.Rand
	// promising calls were refused for a new reason, and so may be nearer to working.
	working, promising []*call
	refusals           map[string]bool
}

func (w *sweep) newSearch(target *target, try func(*call) outcome) *search {
	random := rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(target.name)))))
	return &search{sweep: w, target: target, try: try, random: random, refusals: map[string]bool{}}
}

// run reports whether any call worked.
func (s *search) run() bool {
	for _, args := range s.examples[s.target.name] {
		s.record(&call{target: s.target, args: args})
	}
	parameters := s.target.most + len(s.target.keywords)
	for i := 0; i <= 30*parameters*min(parameters, 4) && len(s.working) < 3; i++ {
		c := s.fresh()
		if len(s.promising) > 0 && i%4 > 0 {
			c = s.replace(s.extend(s.recent(s.promising)), s.ordinary, 1)
		}
		s.record(c)
	}
	for i := 0; i < 15*(parameters-s.target.least) && len(s.working) > 0; i++ {
		base := s.recent(s.working)
		if c := s.extend(base); len(c.args) > len(base.args) {
			s.record(c)
		}
	}
	if s.only.MatchString(s.target.name) {
		s.sweep.working = append(s.sweep.working, s.samples())
		s.attack(parameters)
	}
	return len(s.working) > 0
}

// samples returns a few calls for the test of costs to vary: the first, the
// longest and another of those that worked. If none worked, any call will do.
func (s *search) samples() []*call {
	if len(s.working) == 0 {
		return []*call{s.fresh()}
	}
	longest := slices.MaxFunc(s.working, func(a, b *call) int { return len(a.args) - len(b.args) })
	return slices.Compact([]*call{s.working[0], longest, s.working[len(s.working)/2]})
}

func (s *search) attack(parameters int) {
	n := *rounds * parameters
	if s.target.receiver != nil || s.target.first != nil {
		n += min(2*len(s.instances[s.target.receiver]), *rounds) - *rounds
	}
	for range n {
		c, recipes := s.fresh(), s.hostile
		if len(s.working) > 0 && !s.oneIn(8) {
			c = s.extend(s.working[s.random.IntN(len(s.working))])
		}
		if s.oneIn(16) {
			recipes = s.large
		}
		if c = s.replace(c, recipes, 1+s.random.IntN(2)); len(c.args) > 1 && s.target.first == nil && s.oneIn(20) {
			c.args[len(c.args)-1] = c.args[0]
		}
		s.record(c)
	}
}

func (s *search) record(c *call) {
	if o := s.try(c); o.result.Present() {
		s.working = append(s.working, c)
	} else if !s.refusals[o.refusal] {
		s.refusals[o.refusal] = true
		s.promising = append(s.promising, c)
	}
}

func (s *search) oneIn(n int) bool { return s.random.IntN(n) == 0 }

func (s *search) recent(calls []*call) *call {
	return calls[len(calls)-1-s.random.IntN(min(len(calls), 3))]
}

// choose returns an argument for a position, most often one of usual.
func (s *search) choose(position int, usual []*recipe) *recipe {
	target := s.target
	switch family := s.families[target.family]; {
	case position == 0 && target.first != nil:
		usual = target.first
	case target.receiver != nil && (position == 0 || s.oneIn(8)):
		usual = s.instances[target.receiver]
	case len(family) > 0 && s.oneIn(5):
		usual = family
	}
	return usual[s.random.IntN(len(usual))]
}

// fresh returns a call with ordinary arguments, often all the same.
func (s *search) fresh() *call {
	c, n, usual := &call{target: s.target}, s.target.least, s.ordinary
	if s.oneIn(3) {
		n += s.random.IntN(max(s.target.most-n, 0) + 1)
	}
	if s.oneIn(2) {
		usual = usual[s.random.IntN(len(usual)):][:1]
	}
	for i := range n {
		c.args = append(c.args, s.choose(i, usual))
	}
	return c
}

// extend copies a call, perhaps with one more optional argument.
func (s *search) extend(base *call) *call {
	c := &call{s.target, slices.Clone(base.args), slices.Clone(base.keywords)}
	missing := slices.DeleteFunc(slices.Clone(s.target.keywords), func(name *object.Str) bool { return slices.Contains(c.keywords, name) })
	if positional := len(c.args) - len(c.keywords); positional < s.target.most && s.oneIn(3) {
		c.args = slices.Insert(c.args, positional, s.choose(positional, s.ordinary))
	} else if len(missing) > 0 && s.oneIn(3) {
		c.args, c.keywords = append(c.args, s.choose(len(c.args), s.ordinary)), append(c.keywords, missing[s.random.IntN(len(missing))])
	}
	return c
}

// replace changes up to n arguments of a call.
func (s *search) replace(c *call, recipes []*recipe, n int) *call {
	for range min(n, len(c.args)) {
		i := s.random.IntN(len(c.args))
		if i == 0 && (s.target.first != nil || s.target.receiver != nil) {
			i = s.random.IntN(len(c.args)) // the receiver has fewer ways to be hostile
		}
		c.args[i] = s.choose(i, recipes)
	}
	return c
}
