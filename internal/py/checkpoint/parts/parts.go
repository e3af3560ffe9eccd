// Package parts cuts a checkpoint's body into parts that a store can keep by their content, and checks
// them when they come back. It never looks inside the body, so the host can use it on what a machine wrote.
package parts

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strings"
)

const (
	magic = "sandboa checkpoint\x00"
	// Version is the newest format that this release reads, and the one that it writes.
	Version = 1
	// MaxBytes bounds a body.
	MaxBytes = math.MaxInt32

	// A long section is cut where its content says, so that an insertion changes only the parts around it.
	minPart, maxPart = 128 << 10, 1 << 20
	cutBits          = 17
)

// ErrDamaged is in the error about bytes that no release wrote.
var ErrDamaged = errors.New("the checkpoint is damaged")

// Damaged returns an ErrDamaged that says how.
func Damaged(how string) error { return fmt.Errorf("%w: %s", ErrDamaged, how) }

// Seal returns the parts of a body: a header, and then slices of its sections.
func Seal(sections [][]byte) [][]byte {
	parts := [][]byte{nil}
	var size uint64
	var sum uint32
	for _, section := range sections {
		size, sum = size+uint64(len(section)), crc32.Update(sum, crc32.IEEETable, section)
		for len(section) > 0 {
			n := cut(section)
			parts, section = append(parts, section[:n:n]), section[n:]
		}
	}
	parts[0] = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(append([]byte(magic), Version), size), sum)
	return parts
}

// Check returns the pieces of the body in order, and its size.
func Check(parts [][]byte) (body [][]byte, size int, err error) {
	if len(parts) == 0 {
		return nil, 0, Damaged("it is empty")
	}
	header, ok := strings.CutPrefix(string(parts[0][:min(len(parts[0]), 64)]), magic)
	switch {
	case ok && header != "" && header[0] > Version:
		return nil, 0, fmt.Errorf("the checkpoint has format %d, and this release reads only up to %d; upgrade sandboa", header[0], Version)
	case !ok || len(header) != 13 || header[0] == 0:
		return nil, 0, Damaged("it does not start with a checkpoint's header")
	}
	var sum uint32
	for _, part := range parts[1:] {
		size, sum = size+len(part), crc32.Update(sum, crc32.IEEETable, part)
	}
	switch want := binary.BigEndian.Uint64([]byte(header[1:])); {
	case want != uint64(size) || size > MaxBytes:
		return nil, 0, Damaged(fmt.Sprintf("it should have %d bytes, and has %d", want, size))
	case sum != binary.BigEndian.Uint32([]byte(header[9:])):
		return nil, 0, Damaged("its checksum is wrong")
	}
	return parts[1:], size, nil
}

// gear holds a fixed random number for each byte.
var gear = func() (table [256]uint64) {
	x := uint64(0x9e3779b97f4a7c15)
	for i := range table {
		x = x*6364136223846793005 + 1442695040888963407
		table[i] = x ^ x>>29
	}
	return table
}()

// cut returns the length of the first part. The rolling hash depends on the last 64 bytes alone.
func cut(data []byte) int {
	end := min(len(data), maxPart)
	var hash uint64
	for i := minPart; i < end; i++ {
		hash = hash<<1 + gear[data[i]]
		if hash>>(64-cutBits) == 0 {
			return i + 1
		}
	}
	return end
}
