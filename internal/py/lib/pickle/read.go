package pickle

import (
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/codec"
)

const highestProtocol = 5

var (
	nameRead           = object.StaticStr("read")
	nameReadLine       = object.StaticStr("readline")
	nameFindClass      = object.StaticStr("find_class")
	namePersistentLoad = object.StaticStr("persistent_load")
	nameOldValue       = object.StaticStr("_old_value")
	nameSetState       = object.StaticStr("__setstate__")
	nameExtend         = object.StaticStr("extend")
	nameAppend         = object.StaticStr("append")
	nameAdd            = object.StaticStr("add")
	nameUpdate         = object.StaticStr("update")
)

// reader runs the opcodes of one pickle. The first failure is kept in err, and ends the run.
type reader struct {
	object.Header
	t *thread
	// unpickler is absent until loads needs one, which is then made with encoding and errors.
	unpickler, encoding, errors value
	memo                        *memo
	// own is the memo of loads.
	own memo
	// in is what is left of the data, or of the last piece of the file. Nothing is read from a file before it is needed.
	in   string
	held int
	file value

	stack *object.List
	// marks are positions in the stack. Nothing below the last may be taken.
	marks []int
	// records have the keys of recent dicts, by their lengths. The next of a length often has the same.
	records              [maxRecord + 1]*object.Dict
	misses               int
	dictSizes, listSizes sizes
	err                  error
}

func (*reader) Type() *object.Type { return workType }

func (r *reader) Walk(w *object.Walker) {
	w.Add(r.held + 8*cap(r.marks))
	r.own.Walk(w)
	w.Value(r.unpickler)
	object.Visit(w, r.stack)
	object.Visit(w, r.records[:]...)
}

func loads(t *thread, a []value) (value, error) {
	r := sparesOf(t).takeReader(t)
	r.memo, r.file, r.encoding, r.errors = &r.own, object.None, a[2], a[3]
	return r.read(a[0])
}

func read(t *thread, a []value) (_ value, err error) {
	r := sparesOf(t).takeReader(t)
	r.unpickler, r.file = a[0], a[3]
	if r.memo, err = memoOf(a[1]); err != nil {
		return value{}, err
	}
	return r.read(a[2])
}

// ask calls a method of the unpickler.
func (r *reader) ask(method *object.Str, args ...value) (value, error) {
	if r.unpickler.Absent() {
		maker, err := r.t.ImportFrom("pickle", "_fileless")
		if err == nil {
			r.unpickler, err = r.t.Call(maker, r.encoding, r.errors)
		}
		if err != nil {
			return value{}, err
		}
	}
	return r.t.CallMethod(r.unpickler, method, args...)
}

func (r *reader) read(data value) (_ value, err error) {
	t := r.t
	if r.in, err = t.BytesOf(data); err != nil {
		return value{}, err
	}
	for r.fail(t.Tick()); r.err == nil; r.fail(t.Tick()) {
		r.runCommon()
		if r.in == "" && !r.refill(nameRead, object.Int(1)) {
			r.fail(object.Errorf(object.EOFError, "Ran out of input"))
			break
		}
		opcode := r.in[0]
		r.in = r.in[1:]
		if opcode == opStop {
			result := r.pop()
			if r.err == nil {
				sparesOf(t).keepReader(r)
			}
			return result, r.err
		}
		scope := t.OpenScope()
		if v := r.run(opcode); r.err == nil && v.Present() && !r.stack.AppendInRoom(&v) {
			r.fail(r.stack.Append(t, v))
		}
		t.CloseScope(scope)
	}
	return value{}, r.err
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) refuse(format string, args ...any) {
	if r.err == nil {
		r.err = object.Errorf(unpicklingError, format, args...)
	}
}

// check keeps the error of a call, and returns its result.
func (r *reader) check(v value, err error) value {
	r.fail(err)
	return v
}

// refill adds what a method of the file returns to the input, and reports whether there was any.
func (r *reader) refill(method *object.Str, args ...value) bool {
	if r.file.IsNone() || r.err != nil {
		return false
	}
	defer r.t.CloseScope(r.t.OpenScope())
	piece := r.check(r.t.CallMethod(r.file, method, args...))
	if r.err != nil {
		return false
	}
	data, err := r.t.BytesOf(piece)
	if r.fail(err); r.in != "" {
		r.fail(r.t.Charge(len(r.in) + len(data)))
	}
	if r.err == nil {
		r.in += data
		r.held = len(r.in)
	}
	return r.err == nil && data != ""
}

// has makes sure of the next size bytes.
func (r *reader) has(size uint64) bool {
	if missing := size - uint64(len(r.in)); size > uint64(len(r.in)) && size <= budget.MaxAllocation {
		r.refill(nameRead, object.Int(int(missing)))
	}
	if size > uint64(len(r.in)) {
		r.refuse("pickle data was truncated")
	}
	return r.err == nil
}

// take returns a part of the input, which must be copied to be kept.
func (r *reader) take(size uint64) (data string) {
	if r.has(size) {
		data, r.in = r.in[:size], r.in[size:]
	}
	return data
}

func littleEndian(data string) (n uint64) {
	for i := len(data) - 1; i >= 0; i-- {
		n = n<<8 | uint64(data[i])
	}
	return n
}

func (r *reader) number(width uint64) uint64 { return littleEndian(r.take(width)) }

// sized returns the data that follows its size, once there is room for a copy.
func (r *reader) sized(width uint64) string {
	data := r.take(r.number(width))
	if len(data) > math.MaxUint8 {
		if r.fail(r.t.Charge(len(data))); r.err != nil {
			return ""
		}
	}
	return data
}

func (r *reader) bytes(data string) value { return r.t.NewBytes(strings.Clone(data)) }

func (r *reader) line() value {
	end := strings.IndexByte(r.in, '\n')
	if end < 0 && r.refill(nameReadLine) {
		end = strings.IndexByte(r.in, '\n')
	}
	if end < 0 {
		r.refuse("pickle data was truncated")
		return object.None
	}
	r.t.Owe(end >> 5)
	return r.bytes(r.take(uint64(end + 1))[:end])
}

func (r *reader) text(data string) value {
	if !utf8.ValidString(data) {
		return r.check(codec.Decode(r.t, strings.Clone(data), "utf-8", "surrogatepass"))
	}
	return object.Ref(r.t.CopyStr(data))
}

func (r *reader) long(opcode byte, data string) value {
	if len(data) > 8 {
		return r.oldValue(opcode, r.bytes(data))
	}
	unused := 64 - 8*len(data)
	return object.Int64(int64(littleEndian(data)<<unused) >> unused)
}

// oldValue leaves the arguments of an opcode to the unpickler, which knows the rare ones.
func (r *reader) oldValue(opcode byte, arguments ...value) value {
	if r.err != nil {
		return object.None
	}
	return r.check(r.ask(nameOldValue, append([]value{r.t.NewChar(rune(opcode))}, arguments...)...))
}

func (r *reader) floor() int {
	if len(r.marks) == 0 {
		return 0
	}
	return r.marks[len(r.marks)-1]
}

// top returns the last count values, or as many Nones.
func (r *reader) top(count int) []value {
	if items := r.stack.Items; len(items)-count >= r.floor() {
		return items[len(items)-count:]
	}
	r.underflow()
	return []value{object.None, object.None, object.None}[:count]
}

func (r *reader) underflow() {
	if len(r.marks) > 0 {
		r.refuse("unexpected MARK found")
	}
	r.refuse("unpickling stack underflow")
}

// drop takes values off the stack, once they are no longer needed: until then a walk finds them there.
func (r *reader) drop(count int) {
	if r.err == nil {
		r.stack.Items = r.stack.Items[:len(r.stack.Items)-count]
	}
}

func (r *reader) pop() value {
	v := r.top(1)[0]
	r.drop(1)
	return v
}

// marked removes the last mark, and returns the number of values above it.
func (r *reader) marked() int {
	if len(r.marks) == 0 {
		r.refuse("could not find MARK")
		return 0
	}
	count := len(r.stack.Items) - r.floor()
	r.marks = r.marks[:len(r.marks)-1]
	r.t.Owe(count)
	return count
}

// consume makes a value of the last count.
func (r *reader) consume(count int, build func(r *reader, items []value) (value, error)) (v value) {
	if items := r.top(count); r.err == nil {
		v = r.check(build(r, items))
	}
	r.drop(count)
	return v
}

// addTo gives the last count values to the one below them.
func (r *reader) addTo(count int, add func(t *thread, target value, items []value) error) {
	if len(r.stack.Items)-count-1 < r.floor() {
		r.underflow()
	}
	if r.err == nil {
		items := r.top(count + 1)
		r.fail(add(r.t, items[0], items[1:]))
	}
	r.drop(count)
}

func (r *reader) put(number uint64) {
	if v := r.top(1)[0]; r.err == nil {
		r.fail(r.memo.put(r.t, int(min(number, budget.MaxAllocation/2)), v))
	}
}

func (r *reader) get(number uint64) value {
	if number >= uint64(len(r.memo.values)) || r.memo.values[number].Absent() {
		r.refuse("Memo value not found at index %d", number)
		return value{}
	}
	return r.memo.values[number]
}

func (r *reader) numberOnLine(opcode byte) uint64 {
	n := r.oldValue(opcode, r.line())
	if r.err == nil && (!n.IsSmallInt() || n.SmallInt() < 0) {
		r.fail(object.ValueErrorf("negative PUT argument"))
	}
	if r.err != nil {
		return 0
	}
	return uint64(n.SmallInt())
}

// run returns what an opcode pushes, or absent.
func (r *reader) run(opcode byte) value {
	t := r.t
	switch opcode {
	case opNone:
		return object.None
	case opNewTrue, opNewFalse:
		return object.Bool(opcode == opNewTrue)
	case opBinInt1:
		return object.Int64(int64(r.number(1)))
	case opBinInt2:
		return object.Int64(int64(r.number(2)))
	case opBinInt:
		return object.Int64(int64(int32(r.number(4))))
	case opLong1:
		return r.long(opcode, r.sized(1))
	case opLong4:
		return r.long(opcode, r.sized(4))
	case opBinFloat:
		return t.NewFloat(math.Float64frombits(bits.ReverseBytes64(r.number(8))))
	case opShortBinUnicode:
		return r.text(r.sized(1))
	case opBinUnicode:
		return r.text(r.sized(4))
	case opBinUnicode8:
		return r.text(r.sized(8))
	case opShortBinBytes:
		return r.bytes(r.sized(1))
	case opBinBytes:
		return r.bytes(r.sized(4))
	case opBinBytes8:
		return r.bytes(r.sized(8))
	case opByteArray8:
		return object.Ref(t.NewByteArray([]byte(r.sized(8))))
	case 'U':
		return r.oldValue(opcode, r.bytes(r.sized(1)))
	case 'T':
		return r.oldValue(opcode, r.bytes(r.sized(4)))
	case 'I', 'L', 'F', 'V', 'S', 'P':
		return r.oldValue(opcode, r.line())
	case 'c':
		return r.oldValue(opcode, r.line(), r.line())

	case opEmptyTuple:
		return object.Ref(object.EmptyTuple)
	case opEmptyList:
		return object.Ref(t.NewList(nil))
	case opEmptyDict:
		return object.Ref(t.NewLooseDict())
	case opEmptySet:
		return object.Ref(t.NewSet(false))
	case opTuple1, opTuple2, opTuple3:
		return r.consume(int(opcode-opTuple1)+1, buildTuple)
	case opTuple:
		return r.consume(r.marked(), buildTuple)
	case opList:
		return r.consume(r.marked(), buildList)
	case opDict:
		return r.consume(r.marked(), buildDict)
	case opFrozenSet:
		return r.consume(r.marked(), buildFrozenSet)
	case opStackGlobal:
		return r.consume(2, findClass)
	case opReduce:
		return r.consume(2, reduce)
	case opNewObj:
		return r.consume(2, newObject)
	case opNewObjEx:
		return r.consume(3, newObject)
	case opBinPersID:
		return r.consume(1, loadPersistent)
	case opDup:
		return r.top(1)[0]
	case opBinGet:
		return r.get(r.number(1))
	case opLongBinGet:
		return r.get(r.number(4))
	case opGet:
		return r.get(r.numberOnLine(opcode))
	}
	r.act(opcode)
	return value{}
}

// act runs an opcode that pushes nothing.
func (r *reader) act(opcode byte) {
	switch opcode {
	case opMemoize:
		r.put(uint64(r.memo.count))
	case opBinPut:
		r.put(r.number(1))
	case opLongBinPut:
		r.put(r.number(4))
	case opPut:
		r.put(r.numberOnLine(opcode))
	case opMark:
		if len(r.marks) == cap(r.marks) {
			r.t.Note(16 * len(r.marks))
		}
		r.marks = append(r.marks, len(r.stack.Items))
	case opPopMark:
		r.drop(r.marked())
	case opPop:
		if len(r.marks) > 0 && r.floor() == len(r.stack.Items) {
			r.marked()
		} else {
			r.pop()
		}
	case opAppend:
		r.addTo(1, appendItems)
	case opAppends:
		count := r.marked()
		r.listSizes.note(len(r.marks), count)
		r.addTo(count, appendItems)
	case opSetItem:
		r.addTo(2, setItems)
	case opSetItems:
		count := r.marked()
		if r.dictSizes.note(len(r.marks), count/2); !r.fillRecord(count) {
			r.addTo(count, setItems)
			r.noteRecord()
		}
	case opAddItems:
		r.addTo(r.marked(), addItems)
	case opBuild:
		r.addTo(1, setState)
	case opFrame:
		r.has(r.number(8))
	case opProto:
		if protocol := r.number(1); protocol > highestProtocol {
			r.fail(object.ValueErrorf("unsupported pickle protocol: %d", protocol))
		}
	default:
		if ' ' <= opcode && opcode <= '~' && opcode != '\'' && opcode != '\\' {
			r.refuse("invalid load key, '%c'.", opcode)
		}
		r.refuse("invalid load key, '\\x%02x'.", opcode)
	}
}
