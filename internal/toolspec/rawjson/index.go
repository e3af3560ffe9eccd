package rawjson

import "iter"

// IndexStride is the most bytes that an [Index] reads to find where a container ends.
const IndexStride = 128

// Index walks the parts of one value in time that does not grow with their depth.
// [Value.Items] reads each part to find its end, so a walk of depth n reads the innermost bytes n times.
type Index struct {
	root Value
	ends map[int]int // by start: at most one for every IndexStride bytes
}

// NewIndex reads a value once.
func NewIndex(root Value) Index {
	x := Index{root: root}
	if len(root) <= IndexStride || root.Kind() < Array {
		return x
	}
	// skipped is the bytes within an open container that belong to containers whose ends are noted.
	type container struct{ start, skipped int }
	open := make([]container, 1, 32)
	x.ends = map[int]int{}
	for at := 0; at < len(root); at++ {
		switch root[at] {
		case '"':
			at = root.endOfString(at) - 1
		case '[', '{':
			open = append(open, container{start: at})
		case ']', '}':
			closed := open[len(open)-1]
			if size := at + 1 - closed.start; size-closed.skipped > IndexStride {
				x.ends[closed.start], closed.skipped = at+1, size-1
			}
			open = open[:len(open)-1]
			open[len(open)-1].skipped += closed.skipped
		}
	}
	return x
}

// Offset returns where a part of the value starts. A part is what the index has yielded, or the whole.
func (x *Index) Offset(part Value) int { return cap(x.root) - cap(part) }

// Items is [Value.Items] for a part of the value.
func (x *Index) Items(part Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if part.Kind() != Array {
			return
		}
		for at := x.root.skip(x.Offset(part) + 1); x.root[at] != ']'; {
			end := x.end(at)
			if !yield(x.root[at:end]) {
				return
			}
			at = x.root.skip(end)
		}
	}
}

// Members is [Value.Members] for a part of the value.
func (x *Index) Members(part Value) iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		if part.Kind() != Object {
			return
		}
		for at := x.root.skip(x.Offset(part) + 1); x.root[at] != '}'; {
			keyEnd := x.root.endOfString(at)
			start := x.root.skip(keyEnd)
			end := x.end(start)
			if !yield(x.root[at:keyEnd], x.root[start:end]) {
				return
			}
			at = x.root.skip(end)
		}
	}
}

func (x *Index) end(at int) int {
	if c := x.root[at]; c != '[' && c != '{' {
		return x.root.end(at)
	}
	for depth := 0; ; {
		switch x.root[at] {
		case '"':
			at = x.root.endOfString(at)
		case '[', '{':
			if end, noted := x.ends[at]; noted {
				at = end
			} else {
				at, depth = at+1, depth+1
			}
		case ']', '}':
			at, depth = at+1, depth-1
		default:
			at++
		}
		if depth == 0 {
			return at
		}
	}
}
