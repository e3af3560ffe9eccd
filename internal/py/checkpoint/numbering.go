package checkpoint

import (
	"hash/maphash"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// numbering numbers the nodes that are written, and finds an object's latest number. Go's map took a third of a save's time.
type numbering struct {
	// objects has the object of each number, or nil. One that is written in several sections has several numbers.
	objects []*object.Header
	// slots is an open hash table of numbers plus one. A slot counts only if objects agrees, so cutting that short removes it.
	slots  []uint32
	filled int
}

// addressSeed decides only where numbers are kept, and never what they are.
var addressSeed = maphash.MakeSeed()

// slot returns where an object's number is, or else the free slot for it.
func (n *numbering) slot(h *object.Header) *uint32 {
	mask := uint64(len(n.slots) - 1)
	for i := maphash.Comparable(addressSeed, h); ; i++ {
		if s := &n.slots[i&mask]; *s == 0 || int(*s) <= len(n.objects) && n.objects[*s-1] == h {
			return s
		}
	}
}

func (n *numbering) find(h *object.Header) (number uint32, found bool) {
	s := *n.slot(h)
	return s - 1, s != 0
}

func (n *numbering) has(h *object.Header) bool { return *n.slot(h) != 0 }

// add gives the next number to a node, whose object is nil if nothing can refer to it.
func (n *numbering) add(h *object.Header) {
	if len(n.objects) == cap(n.objects) {
		n.objects = slices.Grow(n.objects, len(n.objects))
	}
	if h != nil {
		n.set(h, uint32(len(n.objects)))
	}
	n.objects = append(n.objects, h)
}

func (n *numbering) set(h *object.Header, number uint32) {
	if 2*n.filled >= len(n.slots) {
		n.grow()
	}
	s := n.slot(h)
	if *s == 0 {
		n.filled++
	}
	*s = number + 1
}

func (n *numbering) grow() {
	size := 256
	for size < 6*len(n.objects) {
		size *= 2
	}
	n.slots, n.filled = make([]uint32, size), 0
	for number, h := range n.objects {
		if h != nil {
			n.set(h, uint32(number))
		}
	}
}
