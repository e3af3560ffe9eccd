package pickle

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	// batchSize is the most items that one opcode adds to a container.
	batchSize = 1000
	// A frame is ended once it has frameTarget bytes. One of fewer than minFrame has no header.
	frameTarget, minFrame, frameHeader = 64 << 10, 4, 9
	taskSize                           = 32
	// spare is room for the opcodes and numbers of one task.
	spare = 64
	// maxDepth is how deep the writer recurses.
	maxDepth = 24
)

type job uint8

const (
	// jobSave writes a value, and jobSaveKey one for which no persistent id is asked.
	jobSave job = iota
	jobSaveKey
	jobOpcode
	// jobBuilt follows the making of a value from parts, one of which may have led back to it and made it already.
	jobBuilt
	// The others write the next batch of a container. Those that end in Of have a list of what an iterator gave.
	jobList
	jobDict
	jobItemsOf
	jobPairsOf
	jobSet
)

// task is something that remains to be written.
type task struct {
	value value
	// position is how far a container has been written, or for jobOpcode the opcode.
	position int32
	job      job
}

// writer recurses to maxDepth. Below that it keeps a stack of tasks, so depth is no limit.
type writer struct {
	object.Header
	t        *thread
	protocol int
	memo     *memo
	// own is the memo of dumps.
	own memo
	// plainClass was found to reduce by default, in the ClassEpoch plainAt.
	plainClass *object.Type
	plainAt    uint32
	// The hooks are None if there are none. dispatchTable is absent until dumps needs it.
	persistentID, reducerOverride, dispatchTable value

	depth int
	tasks []task
	// err is the first failure, after which nothing more is done.
	err error
	out []byte
	// frame is where the header of the open frame is.
	frame int
}

func (*writer) Type() *object.Type { return workType }

func (w *writer) Walk(walker *object.Walker) {
	walker.Add(cap(w.out) + cap(w.tasks)*taskSize)
	w.own.Walk(walker)
	for i := range w.tasks {
		walker.Value(w.tasks[i].value)
	}
}

func writtenAs(t *thread, protocol value) (int, error) {
	if protocol.IsNone() {
		return highestProtocol, nil
	}
	number, err := t.ToInt(protocol)
	switch {
	case number > highestProtocol:
		return 0, object.ValueErrorf("pickle protocol must be <= %d", highestProtocol)
	case number < 0:
		return highestProtocol, err
	}
	return max(number, 4), err
}

func dumps(t *thread, a []value) (value, error) {
	w := sparesOf(t).takeWriter(t)
	w.memo, w.persistentID, w.reducerOverride = &w.own, object.None, object.None
	return w.write(a[0], a[1])
}

func write(t *thread, a []value) (_ value, err error) {
	w := sparesOf(t).takeWriter(t)
	w.persistentID, w.reducerOverride, w.dispatchTable = a[3], a[4], a[5]
	if w.memo, err = memoOf(a[2]); err != nil {
		return value{}, err
	}
	return w.write(a[0], a[1])
}

func (w *writer) write(v, protocol value) (_ value, err error) {
	t := w.t
	if w.protocol, err = writtenAs(t, protocol); err != nil {
		return value{}, err
	}
	w.out = append(w.out[:0], opProto, byte(w.protocol))
	w.openFrame()
	if w.plan(jobSave, v, 0); w.err != nil {
		return value{}, w.err
	}
	w.out = append(w.out, opStop)
	w.closeFrame()
	if err := t.Charge(len(w.out)); err != nil {
		return value{}, err
	}
	result := t.ShareBytes(string(w.out))
	sparesOf(t).keepWriter(w)
	return object.Ref(result), nil
}

// makeRoom makes sure of size bytes, and of enough more for any opcodes and numbers of one task.
func (w *writer) makeRoom(size int) error {
	if cap(w.out)-len(w.out) >= size+spare {
		return nil
	}
	room := len(w.out) + size + spare + min(len(w.out), 1<<20+len(w.out)/2)
	if err := w.t.Charge(room); err != nil {
		return err
	}
	w.out = append(make([]byte, 0, room), w.out...)
	return nil
}

func (w *writer) openFrame() {
	w.frame, w.out = len(w.out), append(w.out, opFrame, 0, 0, 0, 0, 0, 0, 0, 0)
}

func (w *writer) closeFrame() {
	if size := len(w.out) - w.frame - frameHeader; size >= minFrame {
		binary.LittleEndian.PutUint64(w.out[w.frame+1:], uint64(size))
	} else {
		w.out = slices.Delete(w.out, w.frame, w.frame+frameHeader)
	}
}

// plan does a task, or at maxDepth puts it off. Either way, those that one task plans are done in the order of their planning,
// before all others. So a task writes nothing itself once it has planned another.
func (w *writer) plan(job job, v value, position int) {
	if w.depth == maxDepth {
		if len(w.tasks) == cap(w.tasks) {
			w.t.Note(2 * len(w.tasks) * taskSize)
		}
		w.tasks = append(w.tasks, task{v, int32(position), job})
		return
	}
	w.depth++
	w.do(job, v, position)
	for len(w.tasks) > 0 && w.err == nil {
		next := w.tasks[len(w.tasks)-1]
		w.tasks = w.tasks[:len(w.tasks)-1]
		w.do(next.job, next.value, int(next.position))
	}
	w.depth--
}

// isReady reports whether what is planned now is done at once, and has room.
func (w *writer) isReady() bool { return w.depth < maxDepth && cap(w.out)-len(w.out) >= spare }

func (w *writer) planOpcode(opcode byte) {
	if w.isReady() {
		w.out = append(w.out, opcode)
	} else {
		w.plan(jobOpcode, value{}, int(opcode))
	}
}

// planValue spares a task for a value that has no parts. It leaves the polling to its caller.
func (w *writer) planValue(v value) {
	if !w.isReady() || w.isFrameFull() || !w.persistentID.IsNone() || w.err != nil {
		w.plan(jobSave, v, 0)
		return
	}
	w.t.Owe(1)
	if v.IsSmallInt() {
		w.writeInt(v.SmallInt())
	} else if text, ok := v.Object().(*object.Str); ok {
		w.saveText(text)
	} else if v.IsFloat() || v.IsNone() || v.IsBool() {
		w.err = w.save(v, false)
	} else {
		w.plan(jobSave, v, 0)
	}
}

// saveText writes a str. Its surrogates are encoded like any other character, as a pickle has them.
func (w *writer) saveText(s *object.Str) {
	number, hash := w.memo.findText(s)
	if number >= 0 {
		w.recall(number)
		return
	}
	if text := s.String(); len(text) < spare-3 {
		w.out = append(append(w.out, opShortBinUnicode, byte(len(text))), text...)
	} else if w.err = w.writeSized(text, opShortBinUnicode, opBinUnicode, 0); w.err != nil {
		return
	}
	if err := w.rememberAt(object.Ref(s), hash); err != nil {
		w.err = err
	}
}

func (w *writer) planValues(values ...value) {
	for i, v := range values {
		if w.planValue(v); i%batchSize == batchSize-1 {
			w.poll()
		}
	}
}

func (w *writer) poll() {
	if w.err == nil {
		w.err = w.t.Tick()
	}
}

func (w *writer) isFrameFull() bool { return len(w.out)-w.frame-frameHeader >= frameTarget }

func (w *writer) do(job job, v value, position int) {
	if w.poll(); w.err == nil && cap(w.out)-len(w.out) < spare {
		w.err = w.makeRoom(0)
	}
	if w.err != nil {
		return
	}
	var err error
	planned := len(w.tasks)
	switch job {
	case jobSave, jobSaveKey:
		err = w.save(v, job == jobSave)
	case jobOpcode:
		w.out = append(w.out, byte(position))
	case jobBuilt:
		if number, hash := w.memo.find(v); number >= 0 {
			w.out = append(w.out, opPop)
			w.recall(number)
		} else {
			err = w.rememberAt(v, hash)
		}
	case jobDict:
		w.planEntries(object.Self[*object.Dict](v), position)
	default:
		w.planItems(job, object.Self[*object.List](v), position)
	}
	if len(w.tasks) > planned {
		slices.Reverse(w.tasks[planned:])
	}
	if err != nil && w.err == nil {
		w.err = err
	}
}

func (w *writer) remember(v value) error { return w.rememberAt(v, hashOf(object.HeaderOf(v))) }

func (w *writer) rememberAt(v value, hash uint32) error {
	w.out = append(w.out, opMemoize)
	return w.memo.add(w.t, v, hash)
}

func (w *writer) recall(number int32) {
	if number < 256 {
		w.out = append(w.out, opBinGet, byte(number))
	} else {
		w.out = binary.LittleEndian.AppendUint32(append(w.out, opLongBinGet), uint32(number))
	}
}

func (w *writer) save(v value, mayBePersistent bool) error {
	if w.isFrameFull() {
		w.closeFrame()
		w.openFrame()
	}
	if mayBePersistent && !w.persistentID.IsNone() {
		key, err := w.t.Call(w.persistentID, v)
		if err != nil {
			return err
		}
		if !key.IsNone() {
			w.plan(jobSaveKey, key, 0)
			w.planOpcode(opBinPersID)
			return nil
		}
	}
	switch {
	case v.IsSmallInt():
		w.writeInt(v.SmallInt())
	case v.IsFloat():
		w.out = binary.BigEndian.AppendUint64(append(w.out, opBinFloat), object.FloatBits(v.Float()))
	case v.IsNone():
		w.out = append(w.out, opNone)
	case v.Is(object.True):
		w.out = append(w.out, opNewTrue)
	case v.Is(object.False):
		w.out = append(w.out, opNewFalse)
	case v.IsLargeInt():
		return w.saveLargeInt(v)
	case v.IsInline(): // Ellipsis and NotImplemented have no address to be remembered by
		return w.saveInstance(v)
	default:
		number, hash := w.memo.find(v)
		if number >= 0 {
			w.recall(number)
			return nil
		}
		return w.saveObject(v, hash)
	}
	return nil
}

func (w *writer) writeInt(n int64) {
	switch {
	case 0 <= n && n <= math.MaxUint8:
		w.out = append(w.out, opBinInt1, byte(n))
	case 0 <= n && n <= math.MaxUint16:
		w.out = append(w.out, opBinInt2, byte(n), byte(n>>8))
	case math.MinInt32 <= n && n <= math.MaxInt32:
		w.out = binary.LittleEndian.AppendUint32(append(w.out, opBinInt), uint32(n))
	default:
		size := bits.Len64(uint64(max(n, ^n)))/8 + 1
		w.out = binary.LittleEndian.AppendUint64(append(w.out, opLong1, byte(size)), uint64(n))
		w.out = w.out[:len(w.out)-8+size]
	}
}

// writeSized writes data after its size, which is in one byte if short is not 0 and it fits, else in four if medium is not 0, else in eight.
// Long data is outside any frame, so that a reader need not copy it twice.
func (w *writer) writeSized(data string, short, medium, long byte) error {
	if err := w.makeRoom(len(data)); err != nil {
		return err
	}
	isLong := len(data) >= frameTarget
	if isLong {
		w.closeFrame()
	}
	switch {
	case short != 0 && len(data) <= math.MaxUint8:
		w.out = append(w.out, short, byte(len(data)))
	case medium != 0:
		w.out = binary.LittleEndian.AppendUint32(append(w.out, medium), uint32(len(data)))
	default:
		w.out = binary.LittleEndian.AppendUint64(append(w.out, long), uint64(len(data)))
	}
	w.out = append(w.out, data...)
	if isLong {
		w.openFrame()
	}
	return w.t.SpendBytes(len(data))
}

func (w *writer) saveObject(v value, hash uint32) (err error) {
	switch o := v.Object().(type) {
	case *object.Str:
		w.saveText(o)
		return w.err
	case *object.Bytes:
		err = w.writeSized(o.String(), opShortBinBytes, opBinBytes, 0)
	case *object.List:
		w.out = append(w.out, opEmptyList)
		if err = w.rememberAt(v, hash); err == nil {
			w.planItems(jobList, o, 0)
		}
		return err
	case *object.Dict:
		w.out = append(w.out, opEmptyDict)
		if err = w.rememberAt(v, hash); err == nil {
			w.planEntries(o, 0)
		}
		return err
	case *object.Tuple:
		return w.saveTuple(o)
	default:
		// What follows may make temporaries. The tasks hold those that are still needed.
		scope := w.t.OpenScope()
		w.t.Keep(v)
		err = w.saveRarer(v)
		w.t.CloseScope(scope)
		return err
	}
	if err != nil {
		return err
	}
	return w.rememberAt(v, hash)
}

func (w *writer) saveTuple(tuple *object.Tuple) error {
	count := len(tuple.Items)
	if count == 0 {
		w.out = append(w.out, opEmptyTuple)
		return nil
	}
	if count > 3 {
		return w.saveMarked(object.Ref(tuple), tuple.Items, opTuple)
	}
	w.planValues(tuple.Items...)
	w.planOpcode(opTuple1 + byte(count-1))
	w.plan(jobBuilt, object.Ref(tuple), 0)
	return nil
}

func (w *writer) saveMarked(v value, items []value, opcode byte) error {
	if room := len(w.tasks) + len(items) + 2; w.depth == maxDepth && room > cap(w.tasks) {
		if err := w.t.ChargeItems(room+room/4, taskSize); err != nil {
			return err
		}
		w.tasks = slices.Grow(w.tasks, len(items)+2)
	}
	w.out = append(w.out, opMark)
	w.planValues(items...)
	w.planOpcode(opcode)
	w.plan(jobBuilt, v, 0)
	return nil
}

// planItems plans the batches of a list, which holds keys and values in turn for jobPairsOf. Writing an item may change the list.
func (w *writer) planItems(job job, list *object.List, position int) {
	one, many, width := byte(opAppend), byte(opAppends), 1
	switch job {
	case jobPairsOf:
		one, many, width = opSetItem, opSetItems, 2
	case jobSet:
		many = opAddItems
	}
	for position < len(list.Items) && w.err == nil {
		end, closer := min(position+batchSize*width, len(list.Items)), one
		if end-position != width || job == jobSet || job == jobList && position > 0 {
			w.planOpcode(opMark)
			closer = many
		}
		for ; position < min(end, len(list.Items)); position++ {
			w.planValue(list.Items[position])
		}
		if len(list.Items) > maxRecord {
			w.poll()
		}
		w.planOpcode(closer)
		if w.depth == maxDepth && position < len(list.Items) {
			w.plan(job, object.Ref(list), position)
			return
		}
	}
}

func (w *writer) planEntries(d *object.Dict, position int) {
	position = d.Next(w.t, position)
	if position >= 0 && d.Len() == 1 {
		w.planValues(d.At(position))
		w.planOpcode(opSetItem)
		return
	}
	for position >= 0 && w.err == nil {
		w.planOpcode(opMark)
		for count := 0; position >= 0 && count < batchSize; count++ {
			key, item := d.At(position)
			w.planValue(key)
			w.planValue(item)
			if position++; position >= len(d.DenseValues()) {
				position = d.Next(w.t, position)
			}
		}
		if d.Len() > maxRecord {
			w.poll()
		}
		w.planOpcode(opSetItems)
		if w.depth == maxDepth && position >= 0 {
			w.plan(jobDict, object.Ref(d), position)
			return
		}
	}
}
