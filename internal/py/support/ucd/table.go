package ucd

import "sync/atomic"

// Table remembers what a function says of characters, a block at a time. What it has computed never changes, so sessions share it.
type Table[T any] struct {
	blocks [tabled / blockSize]atomic.Pointer[[blockSize]T]
}

// tabled is the end of the planes that hold nearly all text.
const tabled, blockSize = 0x20000, 32

// Of returns compute(r). A table must always be given the same function.
func (t *Table[T]) Of(r rune, compute func(rune) T) *T {
	if uint32(r) < tabled {
		if block := t.blocks[uint32(r)/blockSize].Load(); block != nil {
			return &block[uint32(r)%blockSize]
		}
	}
	return t.fill(r, compute)
}

func (t *Table[T]) fill(r rune, compute func(rune) T) *T {
	if uint32(r) >= tabled {
		alone := compute(r)
		return &alone
	}
	block := new([blockSize]T)
	for i := range block {
		block[i] = compute(r&^(blockSize-1) + rune(i))
	}
	t.blocks[r/blockSize].Store(block)
	return &block[r%blockSize]
}
