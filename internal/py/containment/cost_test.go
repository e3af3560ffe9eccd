package containment

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sandboa/sandboa/internal/py/object"
)

var costShare = flag.Float64("cost.share", 0.002, "share of the calls with heavy arguments to make; 1 is all of them")

// weighAll puts heavy arguments, each a good part of the memory limit, into calls that work: each in
// each place, and then in pairs, since the product of two sizes is what most often escapes the budget.
func (w *sweep) weighAll(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	table := newSession(t).table(t, "lines(HEAVY)")
	faults, calls := map[*target]int{}, 0
	// One heavy value and a few partners at a time keep the heap small, and so the audits quick.
	heavyShare := min(100**costShare, 1) // each takes a session, so a quick run makes more calls with fewer
	for _, heavy := range table {
		if random.Float64() >= heavyShare {
			continue
		}
		t.Run(heavy.expression, func(t *testing.T) {
			s := newSession(t)
			heavy.large = true
			s.restart(1e6)
			v, err := s.make(heavy)
			if err != nil {
				t.Fatalf("%s: %v", heavy, err)
			}
			partners := []*recipe{heavy, {expression: "10**6"}}
			for range 2 {
				partners = append(partners, &recipe{expression: table[random.IntN(len(table))].expression, large: true})
			}
			for _, samples := range w.working {
				for _, c := range heavyVariants(samples, heavy, v.Type(), partners, random) {
					if faults[c.target] >= 2 || random.Float64() >= *costShare/heavyShare {
						continue
					}
					calls++
					w.running.Store(c)
					fault, broken := s.weigh(c.job, random.IntN(16) == 0)
					if fault != "" {
						faults[c.target]++
						t.Errorf("%s\n\t%s", c, fault)
					}
					if broken || fault != "" || calls%32 == 0 && s.isCrowded() {
						s.close()
						s = newSession(t)
					}
				}
			}
			w.running.Store(nil)
		})
	}
	t.Logf("%d calls", calls)
}

// heavyVariants returns, for each place in the calls that a value of a type can take, a call with it there, and one with a partner too.
func heavyVariants(samples []*call, heavy *recipe, typ *object.Type, partners []*recipe, random *rand.Rand) (variants []*call) {
	base := samples[random.IntN(len(samples))]
	firstFree := 0
	if base.target.first != nil || base.target.receiver != nil {
		firstFree = 1
	}
	for i := range base.args {
		if i < firstFree && (base.target.receiver == nil || !typ.IsSubtype(base.target.receiver)) {
			continue
		}
		single := &call{base.target, slices.Clone(base.args), base.keywords}
		single.args[i] = heavy
		variants = append(variants, single)
		if free := len(base.args) - firstFree; free > 0 {
			if other := firstFree + random.IntN(free); other != i {
				pair := &call{base.target, slices.Clone(single.args), base.keywords}
				pair.args[other] = partners[random.IntN(len(partners))]
				variants = append(variants, pair)
			}
		}
	}
	return variants
}

func (c *call) job(s *session, fresh bool) (func() (object.Value, error), error) {
	if fresh {
		cached := s.large
		s.large = map[*recipe]largeValue{}
		defer func() { s.large = cached }()
	}
	s.victims.Items = nil
	fn, args, err := s.prepare(c)
	s.victims.Items = slices.Clone(args)
	return func() (object.Value, error) {
		result, err := s.CallKeywords(fn, args, c.keywords)
		if err != nil {
			return result, err
		}
		s.Keep(result)
		// The plainest containers have their own turn at repr, with the same contents.
		if _, plain := result.ExactItems(); !plain && !result.IsInstance(object.StrType) && !result.IsInstance(object.BaseException) {
			s.use(result)
		}
		if result.IsNone() && len(args) > 0 {
			return args[0], nil // what the call keeps, it keeps there
		}
		return result, nil
	}, err
}
