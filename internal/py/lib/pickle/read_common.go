package pickle

import (
	"math"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/object"
)

// longestCommon is the size of the longest opcode that runCommon takes, apart from text.
const longestCommon = 9

// runCommon runs the commonest opcodes for as long as they need no more input or room and cannot fail.
// It stops after some hundreds, and leaves all else to run.
func (r *reader) runCommon() {
	t, m, in, stack := r.t, r.memo, r.in, r.stack
	count := 0
loop:
	for ; count < 256 && len(in) > longestCommon; count++ {
		top := len(stack.Items)
		if top == cap(stack.Items) {
			break
		}
		place, size := &stack.Items[:top+1][top], 1
		switch in[0] {
		case opMark:
			if len(r.marks) == cap(r.marks) {
				break loop
			}
			r.marks, in = append(r.marks, top), in[1:]
			continue
		case opBinGet, opLongBinGet:
			number := uint64(in[1])
			if size = 2; in[0] == opLongBinGet {
				number, size = uint64(fourBytes(in[1:])), 5
			}
			if number >= uint64(len(m.values)) || m.values[number].Absent() {
				break loop
			}
			*place = m.values[number]
		case opNone:
			*place = object.None
		case opNewTrue, opNewFalse:
			*place = object.Bool(in[0] == opNewTrue)
		case opBinInt1:
			*place, size = object.Int(int(in[1])), 2
		case opBinInt2:
			*place, size = object.Int(int(in[1])|int(in[2])<<8), 3
		case opBinInt:
			*place, size = object.Int(int(int32(fourBytes(in[1:])))), 5
		case opBinFloat:
			*place, size = t.NewFloat(math.Float64frombits(bits.ReverseBytes64(uint64(fourBytes(in[1:]))|uint64(fourBytes(in[5:]))<<32))), 9
		case opShortBinUnicode:
			if size = 2 + int(in[1]); size >= len(in) || !object.IsASCII(in[2:size]) {
				break loop
			}
			*place = object.Ref(t.CopyStr(in[2:size]))
		case opEmptyTuple:
			*place = object.Ref(object.EmptyTuple)
		case opEmptyDict:
			*place = object.Ref(t.NewShortDict(r.likelySize(in, &r.dictSizes)))
		case opEmptyList:
			*place = object.Ref(t.NewShortList(r.likelySize(in, &r.listSizes)))
		default:
			break loop
		}
		stack.Items = stack.Items[:top+1]
		if in[size] == opMemoize && m.count == len(m.values) && m.count < cap(m.values) {
			m.values = m.values[:m.count+1]
			m.values[m.count] = *place
			m.count++
			size++
		}
		in = in[size:]
	}
	r.in = in
	t.Owe(count)
}

func fourBytes(s string) uint32 {
	return uint32(s[3])<<24 | uint32(s[2])<<16 | uint32(s[1])<<8 | uint32(s[0])
}

// sizes has the length of the last short batch under each number of marks, which the next one there often has too.
type sizes [8]uint8

func (s *sizes) note(marks, size int) {
	const longest = 32
	if size > longest {
		size = 0
	}
	s[marks%len(s)] = uint8(size)
}

// likelySize returns the room to make in the empty container with which in starts.
func (r *reader) likelySize(in string, recent *sizes) int {
	if in[1] != opMemoize || in[2] != opMark {
		return 0
	}
	return int(recent[len(r.marks)%len(recent)])
}
