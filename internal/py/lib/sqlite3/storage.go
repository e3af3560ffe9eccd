package sqlite3

import (
	"strconv"

	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

const (
	chunkSize = 32 << 10
	// maxScratchInMemory is the size at which a temporary file moves to /tmp, if that can be written.
	maxScratchInMemory = 16 << 20
)

// storage is the content of a file: in the session's file system, or in memory while disk is nil.
type storage struct {
	disk   *vfs.File
	chunks []*[chunkSize]byte
	size   int64
	// staysInMemory is set once /tmp has refused the file.
	staysInMemory bool
}

func (s *storage) memory() int { return 128 + len(s.chunks)*chunkSize }

func (s *storage) length() (int64, error) {
	if s.disk != nil {
		return s.disk.Size()
	}
	return s.size, nil
}

func (s *storage) readAt(p []byte, offset int64) (count int, err error) {
	if s.disk != nil {
		s.disk.MoveTo(offset)
		return s.disk.Read(p)
	}
	p = p[:max(min(int64(len(p)), s.size-offset), 0)]
	for count < len(p) {
		at := offset + int64(count)
		count += copy(p[count:], s.chunks[at/chunkSize][at%chunkSize:])
	}
	return count, nil
}

func (s *storage) writeAt(t *thread, p []byte, offset int64) error {
	if end := offset + int64(len(p)); s.disk == nil && end > s.size {
		if err := s.resize(t, end); err != nil {
			return err
		}
	}
	if s.disk != nil {
		s.disk.MoveTo(offset)
		return s.disk.Write(string(p))
	}
	for len(p) > 0 {
		count := copy(s.chunks[offset/chunkSize][offset%chunkSize:], p)
		p, offset = p[count:], offset+int64(count)
	}
	return nil
}

func (s *storage) resize(t *thread, size int64) error {
	if s.disk == nil && size > maxScratchInMemory && !s.staysInMemory {
		s.staysInMemory = !s.moveToDisk(t)
	}
	if s.disk != nil {
		return s.disk.Truncate(size)
	}
	count := (size + chunkSize - 1) / chunkSize
	for int64(len(s.chunks)) < count {
		if err := t.Charge(chunkSize); err != nil {
			return err
		}
		s.chunks = append(s.chunks, new([chunkSize]byte))
	}
	clear(s.chunks[count:])
	s.chunks = s.chunks[:count]
	if size < s.size && size%chunkSize != 0 {
		clear(s.chunks[count-1][size%chunkSize:])
	}
	s.size = size
	return nil
}

// moveToDisk puts the content in a file of /tmp that has no name.
func (s *storage) moveToDisk(t *thread) bool {
	const attempts = 16
	view := osfile.View(t)
	for attempt := range attempts {
		name := vfs.Temporary + "/sqlite-" + strconv.Itoa(attempt)
		disk, err := view.Open(name, vfs.ReadWrite|vfs.Create|vfs.Exclusive)
		if vfs.Is(err, vfs.EEXIST) {
			continue
		}
		if err != nil {
			return false
		}
		err = view.Remove(name)
		for i := 0; int64(i)*chunkSize < s.size && err == nil; i++ {
			err = disk.Write(string(s.chunks[i][:min(s.size-int64(i)*chunkSize, chunkSize)]))
		}
		if err != nil {
			_ = disk.Close()
			return false
		}
		s.disk, s.chunks = disk, nil
		return true
	}
	return false
}

func (s *storage) flush() error {
	if s.disk == nil {
		return nil
	}
	return s.disk.Flush()
}

func (s *storage) close() error {
	disk := s.disk
	*s = storage{}
	if disk == nil {
		return nil
	}
	return disk.Close()
}
