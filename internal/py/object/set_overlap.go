package object

import "github.com/sandboa/sandboa/internal/py/support/op"

// CombinedLen returns len(a o b) without making that set. It reports false unless
// both are exactly sets, o is one of their operators, and no Python code has to run.
func (t *Thread) CombinedLen(o op.Binary, a, b *Value) (int, bool) {
	left, leftOK := a.ref.(*Set)
	right, rightOK := b.ref.(*Set)
	if !leftOK || !rightOK || o != op.And && o != op.Or && o != op.Sub && o != op.Xor {
		return 0, false
	}
	small, large := left, right
	if small.used > large.used {
		small, large = large, small
	}
	shared := 0
	for i := range small.entries {
		if e := &small.entries[i]; e.key.Present() {
			found, known := large.hasPlainly(t, e)
			if !known {
				return 0, false
			} else if found {
				shared++
			}
		}
	}
	t.Owe(2 * len(small.entries))
	switch o {
	case op.And:
		return shared, true
	case op.Or:
		return left.Len() + right.Len() - shared, true
	case op.Sub:
		return left.Len() - shared, true
	default:
		return left.Len() + right.Len() - 2*shared, true
	}
}

// hasPlainly is HasHashed for a set with slots. It gives up where that could be slow or run Python code.
func (s *Set) hasPlainly(t *Thread, e *dictKey) (found, known bool) {
	const maxRuns = 16
	mask := uint64(len(s.slots) - 1)
	start, perturb := uint64(e.hash)&mask, uint64(e.hash)
	for range maxRuns {
		end := start
		if start+linearProbes <= mask {
			end += linearProbes
		}
		for _, at := range s.slots[start : end+1] {
			if at.position == freeSlot {
				return false, true
			}
			if at.hash != uint32(e.hash) || at.position == deletedSlot {
				continue
			}
			own := &s.entries[at.position-1]
			if own.key.isSameIntOrStr(e.key) {
				return true, true
			}
			if text, isStr := e.key.ref.(*Str); isStr {
				t.Owe(len(text.s) >> 6)
			}
			if same, known := quickSame(own.key, e.key); own.hash == e.hash && (same || !known) {
				return same, known
			}
		}
		perturb >>= perturbShift
		start = (start*5 + 1 + perturb) & mask
	}
	return false, false
}
