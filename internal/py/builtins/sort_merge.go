package builtins

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// This is the sort for keys of any kind: a stable merge of the runs that the
// input already has. It asks only `<`, and ends whatever the answers are.

func (s *sorter) less(a, b sortEntry) (bool, error) {
	if err := s.t.Tick(); err != nil {
		return false, err
	}
	x, y := &s.keys[a.index], &s.keys[b.index]
	if less, known := object.QuickLess(x, y); known {
		return less, nil
	}
	return s.t.Holds(op.Lt, *x, *y)
}

func (s *sorter) byComparing(entries []sortEntry) error {
	// starts holds where the runs that wait to be merged begin. Each is much longer than the next.
	var room [40]int
	starts := room[:0]
	for end := 0; end < len(entries); {
		rest := entries[end:]
		length, err := s.leadingRun(rest)
		if err != nil {
			return err
		}
		wanted := sortShortRun / 2
		if len(rest) < sortShortRun {
			wanted = len(rest)
		}
		for ; length < wanted; length++ {
			if err := s.insertLast(rest[:length+1]); err != nil {
				return err
			}
		}
		starts = append(starts, end)
		end += length
		for n := len(starts); n > 1; n-- {
			from, middle := starts[n-2], starts[n-1]
			if end < len(entries) && 2*(middle-from) > 3*(end-middle) && n < len(room) {
				break
			}
			if err := s.merge(entries[from:end], middle-from); err != nil {
				return err
			}
			starts = starts[:n-1]
		}
	}
	return nil
}

// ascend returns how far entries go on ascending from position n.
func (s *sorter) ascend(entries []sortEntry, n int) (int, error) {
	for ; n < len(entries); n++ {
		if drops, err := s.less(entries[n], entries[n-1]); drops || err != nil {
			return n, err
		}
	}
	return n, nil
}

// leadingRun returns the length of the sorted stretch at the start, after turning round one that descends.
func (s *sorter) leadingRun(entries []sortEntry) (int, error) {
	n, err := s.ascend(entries, 1)
	if err != nil || n == len(entries) {
		return n, err
	}
	if n > 1 {
		if rose, err := s.less(entries[0], entries[n-1]); rose || err != nil {
			return n, err
		}
	}
	// Each stretch of equal keys is reversed twice, so it keeps its order.
	slices.Reverse(entries[:n])
	equalFrom := n
	for n++; n < len(entries); n++ {
		drops, err := s.less(entries[n], entries[n-1])
		if err != nil {
			return n, err
		}
		if drops {
			slices.Reverse(entries[equalFrom:n])
			equalFrom = n
			continue
		}
		rises, err := s.less(entries[n-1], entries[n])
		if err != nil {
			return n, err
		}
		if rises {
			break
		}
	}
	slices.Reverse(entries[equalFrom:n])
	slices.Reverse(entries[:n])
	return s.ascend(entries, n)
}

// after returns the position that follows every sorted entry which e is not less than.
func (s *sorter) after(sorted []sortEntry, e sortEntry) (int, error) {
	low, high := 0, len(sorted)
	for low < high {
		middle := (low + high) / 2
		before, err := s.less(e, sorted[middle])
		switch {
		case err != nil:
			return 0, err
		case before:
			high = middle
		default:
			low = middle + 1
		}
	}
	return low, nil
}

func (s *sorter) insertLast(entries []sortEntry) error {
	last := len(entries) - 1
	e := entries[last]
	at, err := s.after(entries[:last], e)
	if err == nil {
		copy(entries[at+1:], entries[at:last])
		entries[at] = e
	}
	return err
}

// merge joins the sorted runs on either side of middle.
func (s *sorter) merge(entries []sortEntry, middle int) error {
	to, err := s.after(entries[:middle], entries[middle])
	if err != nil {
		return err
	}
	left, right := s.scratch[:copy(s.scratch, entries[to:middle])], entries[middle:]
	// streak counts the entries in a row that came from the left. A long one suggests more, to be found by bisection.
	for streak := 0; len(left) > 0 && len(right) > 0; {
		if streak >= 16 {
			n, err := s.after(left, right[0])
			if err != nil {
				return err
			}
			to += copy(entries[to:], left[:n])
			left, streak = left[n:], 0
			continue
		}
		rightFirst, err := s.less(right[0], left[0])
		switch {
		case err != nil:
			return err
		case rightFirst:
			entries[to], right, streak = right[0], right[1:], 0
		default:
			entries[to], left, streak = left[0], left[1:], streak+1
		}
		to++
	}
	copy(entries[to:], left)
	return nil
}
