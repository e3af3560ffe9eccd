package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// version is the first byte of every record. docs/formats-journal.md gives the format.
const version = 1

// kind is the first byte of an event.
type kind byte

// The kinds of event. Journals store these numbers.
const (
	begun kind = iota + 1
	resumed
	ended
	stopped
	measured
	quiet
	clockRead
	entropyDrawn
	slept
	started
	cancelled
	answered
	woke
	suspended
	learned
	missed
	fileIntended
	fileAnswered
	weighed
	lastKind = weighed
)

const (
	maxNumbers, maxTexts = 8, 4
	checksumBytes        = 4
)

// event is one thing that a script got from outside. What its numbers and texts mean depends on
// its kind. Those at the end that are zero or empty are not stored.
type event struct {
	kind    kind
	numbers [maxNumbers]int64
	texts   [maxTexts][]byte
}

type (
	numbers = [maxNumbers]int64
	texts   = [maxTexts][]byte
)

// ErrDamaged is wrapped by the error of a run whose journal cannot be read.
var ErrDamaged = errors.New("the script's journal is damaged")

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// castagnoli is not a variable, since making the table would add to the start of every process.
func castagnoli() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }

func digest(data []byte) int64 { return int64(crc32.Checksum(data, castagnoli())) }

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

func beginRecord(index uint64) []byte {
	return binary.AppendUvarint(append(make([]byte, 0, 96), version), index)
}

func endRecord(record []byte) []byte {
	return binary.LittleEndian.AppendUint32(record, crc32.Checksum(record, castagnoli()))
}

// openRecord checks the record at an index of a journal, and returns its events.
func openRecord(record []byte, index uint64) ([]byte, error) {
	if len(record) > 0 && record[0] > version {
		return nil, fmt.Errorf("the script's journal has format %d, and this release reads up to %d: use a newer sandboa", record[0], version)
	}
	end := len(record) - checksumBytes
	if end < 3 || record[0] == 0 || crc32.Checksum(record[:end], castagnoli()) != binary.LittleEndian.Uint32(record[end:]) {
		return nil, damaged("record %d fails its checksum", index+1)
	}
	stored, size := binary.Uvarint(record[1:end])
	if size <= 0 || stored != index || 1+size == end {
		return nil, damaged("record %d is missing or out of place", index+1)
	}
	return record[1+size : end], nil
}

func (e *event) appendTo(record []byte) []byte {
	numberCount, textCount := maxNumbers, maxTexts
	for numberCount > 0 && e.numbers[numberCount-1] == 0 {
		numberCount--
	}
	for textCount > 0 && len(e.texts[textCount-1]) == 0 {
		textCount--
	}
	record = append(record, byte(e.kind), byte(numberCount<<4|textCount))
	for _, n := range e.numbers[:numberCount] {
		record = binary.AppendVarint(record, n)
	}
	for _, text := range e.texts[:textCount] {
		record = appendText(record, text)
	}
	return record
}

func appendText(data, text []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

// reader takes values from the front of some bytes. It allocates nothing, and gives zeros once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() { r.rest, r.failed = nil, true }

func (r *reader) number() int64 {
	n, size := binary.Varint(r.rest)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) text() []byte {
	length, size := binary.Uvarint(r.rest)
	if size <= 0 || length > uint64(len(r.rest)-size) {
		r.fail()
		return nil
	}
	end := size + int(length)
	text := r.rest[size:end:end]
	r.rest = r.rest[end:]
	return text
}

func (r *reader) event() (e event) {
	if len(r.rest) < 2 {
		r.fail()
		return e
	}
	e.kind = kind(r.rest[0])
	numberCount, textCount := int(r.rest[1]>>4), int(r.rest[1]&15)
	if e.kind == 0 || e.kind > lastKind || numberCount > maxNumbers || textCount > maxTexts {
		r.fail()
		return e
	}
	r.rest = r.rest[2:]
	for i := range numberCount {
		e.numbers[i] = r.number()
	}
	for i := range textCount {
		e.texts[i] = r.text()
	}
	return e
}
