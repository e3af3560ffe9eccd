package syntax

// slab hands out values from blocks that grow with use, to save allocations.
type slab[T any] struct {
	free      []T
	blockSize int
}

func (s *slab[T]) take(n int) []T {
	const minBlock, maxBlock = 4, 128
	if n > len(s.free) {
		s.blockSize = min(max(2*s.blockSize, minBlock), maxBlock)
		s.free = make([]T, max(n, s.blockSize))
	}
	items := s.free[:n:n]
	s.free = s.free[n:]
	return items
}

func (s *slab[T]) new(value T) *T {
	item := &s.take(1)[0]
	*item = value
	return item
}

// listStack collects the items of lists that are nested in one another.
type listStack[T any] struct {
	pending []T
	store   slab[T]
}

func (s *listStack[T]) mark() int     { return len(s.pending) }
func (s *listStack[T]) push(item T)   { s.pending = append(s.pending, item) }
func (s *listStack[T]) drop(mark int) { s.pending = s.pending[:mark] }

// take removes and returns the items pushed since mark.
func (s *listStack[T]) take(mark int) []T {
	if mark == len(s.pending) {
		return nil
	}
	items := s.store.take(len(s.pending) - mark)
	copy(items, s.pending[mark:])
	s.drop(mark)
	return items
}
