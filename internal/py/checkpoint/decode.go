package checkpoint

import (
	"math/big"
	"slices"

	"github.com/sandboa/sandboa/internal/py/checkpoint/parts"
	"github.com/sandboa/sandboa/internal/py/object"
)

// phase says how far the making of a node has come.
type phase uint8

const (
	unmade phase = iota
	// awaitingArguments nodes do not exist yet, so what refers to one must wait.
	awaitingArguments
	// exists nodes may still lack their state.
	exists
	failed
)

// decoder makes the values of a graph, depth first and without recursion. It is kept, so that the memory walk sees its work.
type decoder struct {
	object.Header
	*graph
	describer
	library *catalog
	// trustsHashes is set if the writer hashed as this release does. Loading then runs none of the script's code.
	trustsHashes bool

	jobs []job
	// values holds the finished children of all jobs.
	values []value
	// shared is what is known of the nodes that can be met again. Any other is forgotten once its parent has it.
	shared []sharedNode
	// waiting holds the jobs that cannot go on until a node exists.
	waiting map[int32][]job
	// late holds the fillings that need everything else to be whole.
	late []func() error
	held [][]value
	// trail lists the nodes that the current value has made, which a failure takes back.
	trail    []int32
	failures map[int32]error
	shapes   map[*object.Tuple]*object.Dict
}

type sharedNode struct {
	value value
	phase phase
}

// job is the making, and then the filling, of one node.
type job struct {
	node int32
	// at is the next child, and last the one before it.
	at, last     cursor
	left, states int
	// first is where its children start in values.
	first int
	// read has those children while the job waits.
	read []value
	// target is the object. It may be given before the arguments have been read.
	target  value
	recipe  string
	keys    *object.Tuple
	filling bool
	// detached is set if its parent has the object already, and replaces if the object is one of the library's.
	detached, replaces bool
}

func (*decoder) Type() *object.Type { return object.ObjectType }

func (d *decoder) Walk(w *object.Walker) {
	w.Value(d.values...)
	for _, state := range d.held {
		w.Items(state)
	}
	for i := range d.shared {
		w.Value(d.shared[i].value)
	}
	for i := range d.jobs {
		w.Value(d.jobs[i].target)
		w.Items(d.jobs[i].read)
	}
	for _, jobs := range d.waiting {
		for i := range jobs {
			w.Value(jobs[i].target)
			w.Items(jobs[i].read)
		}
	}
}

// build returns a node's value. If target is present, it fills that instead of making an object.
// After a failure nothing that it made is used again, since some of it may be only half filled.
func (d *decoder) build(number int32, target value) (v value, err error) {
	d.trail = d.trail[:0]
	if err = d.visit(number, target); err == nil && target.Present() && len(d.jobs) > 0 {
		d.jobs[0].replaces = true
	}
	for err == nil && len(d.jobs) > 0 {
		err = d.step()
	}
	for i := 0; err == nil && i < len(d.late); i++ {
		err = d.late[i]()
	}
	if err == nil {
		v = d.values[0]
	} else {
		d.takeBack(err)
	}
	d.jobs, d.values, d.late, d.held = d.jobs[:0], d.values[:0], nil, nil
	return v, err
}

func (d *decoder) takeBack(cause error) {
	for _, number := range d.trail {
		d.mark(number, unmade, value{})
	}
	for _, j := range d.jobs {
		d.mark(j.node, failed, value{})
		d.failures[j.node] = cause
	}
	clear(d.waiting)
}

func (d *decoder) mark(number int32, p phase, v value) {
	if i := d.nodes[number].shared; i != 0 {
		d.shared[i-1] = sharedNode{v, p}
	}
}

func (d *decoder) push(v value) {
	if len(d.values) == cap(d.values) {
		d.values = slices.Grow(d.values, len(d.values))
	}
	d.values = append(d.values, v)
}

func (d *decoder) step() error {
	j := &d.jobs[len(d.jobs)-1]
	if j.read != nil {
		j.first, d.values, j.read = len(d.values), append(d.values, j.read...), nil
	}
	for depth := len(d.jobs); j.left > 0; {
		j.left, j.last = j.left-1, j.at
		number, inline := d.read(&j.at)
		if number == noNode {
			d.push(inline)
			continue
		}
		var own value
		if j.recipe != "" && j.filling && !j.replaces && (d.tag(number) == tagDict || d.tag(number) == tagRecord) {
			own = ownDict(j.target, j.states-j.left-1)
		}
		if err := d.visit(number, own); err != nil || len(d.jobs) != depth {
			return err
		}
	}
	if err := d.t.Spend(1 + len(d.values) - j.first); err != nil {
		return err
	}
	scope := d.t.OpenScope()
	defer d.t.CloseScope(scope)
	if !j.filling {
		return d.finishArguments(j)
	}
	if err := d.fill(j, d.values[j.first:]); err != nil {
		return err
	}
	d.values = d.values[:j.first]
	d.leave()
	return nil
}

// leave ends the innermost job, and gives its object to its parent.
func (d *decoder) leave() {
	j := &d.jobs[len(d.jobs)-1]
	if !j.detached {
		d.push(j.target)
	}
	d.jobs = d.jobs[:len(d.jobs)-1]
}

// ownDict returns the dict that is part of an object, and is at a position of its state. It is absent if there is none.
func ownDict(v value, position int) value {
	var own *object.Dict
	switch position {
	case stateAttributes:
		own, _ = ownDicts(v)
	case stateSlots:
		_, own = ownDicts(v)
	case stateOwn:
		own = innerDict(v)
	}
	if own == nil || own.Frozen() || own.Len() > 0 {
		return value{}
	}
	return object.Ref(own)
}

func (d *decoder) visit(number int32, target value) error {
	n := &d.nodes[number]
	if n.shared != 0 {
		switch known := &d.shared[n.shared-1]; known.phase {
		case exists:
			d.push(known.value)
			return nil
		case failed:
			return d.failures[number]
		case awaitingArguments:
			return d.waitFor(number)
		default:
			known.phase, d.trail = awaitingArguments, append(d.trail, number)
		}
	}
	switch tag := d.tag(number); tag {
	case tagStr, tagBytes, tagByteArray, tagBigInt:
		v, err := d.makeOfBytes(tag, d.content(n))
		if err != nil {
			return err
		}
		d.establish(number, v)
		d.push(v)
	default:
		at, args, states := d.open(number)
		d.jobs = append(d.jobs, job{node: number, at: at, left: args, states: states, first: len(d.values), target: target})
	}
	return nil
}

func (d *decoder) establish(number int32, v value) {
	d.mark(number, exists, v)
	// Objects that were not made here get their ids from entries of their own.
	if identity := d.nodes[number].identity; identity != 0 && !v.IsShared() {
		d.t.SetIdentity(v, identity)
	}
}

// waitFor breaks a cycle: it puts off the innermost filling until a node exists.
func (d *decoder) waitFor(number int32) error {
	for {
		j := &d.jobs[len(d.jobs)-1]
		if j.filling {
			d.t.Owe(len(d.values) - j.first)
			waiter := *j
			waiter.read, waiter.at, waiter.left, waiter.detached = append([]value{}, d.values[j.first:]...), j.last, j.left+1, true
			d.values, d.waiting[number] = d.values[:j.first], append(d.waiting[number], waiter)
			d.leave()
			return nil
		}
		if j.node == number {
			return object.ValueErrorf("it is made from itself")
		}
		d.mark(j.node, unmade, value{})
		d.jobs = d.jobs[:len(d.jobs)-1]
	}
}

func (d *decoder) finishArguments(j *job) error {
	if err := d.construct(j, d.values[j.first:]); err != nil {
		return err
	}
	d.establish(j.node, j.target)
	d.values = d.values[:j.first]
	j.filling, j.left = true, j.states
	if number := j.node; len(d.waiting) > 0 {
		d.jobs = append(d.jobs, d.waiting[number]...)
		delete(d.waiting, number)
	}
	return nil
}

func (d *decoder) makeOfBytes(tag byte, content []byte) (value, error) {
	t := d.t
	// The constructors note the size too, so only a large one, which must be refused before it is made, is charged.
	if len(content) >= largeBytes {
		if err := t.Charge(len(content)); err != nil {
			return value{}, err
		}
	}
	switch tag {
	case tagStr:
		return object.Ref(t.DistinctStr(object.Sanitize(string(content)))), t.Tick()
	case tagBytes:
		return t.NewBytes(string(content)), t.Tick()
	case tagByteArray:
		return object.Ref(t.NewByteArray(slices.Clone(content))), t.Tick()
	}
	if len(content) == 0 {
		return value{}, errShape
	}
	n := new(big.Int).SetBytes(content[1:])
	if isNegative := content[0] == 0; isNegative {
		n.Neg(n)
	}
	return t.NewInt(n), t.Tick()
}

var errShape = parts.Damaged("a value does not have the parts that its kind needs")

func (d *decoder) construct(j *job, args []value) (err error) {
	t, tag := d.t, d.tag(j.node)
	if slices.ContainsFunc(args, value.Absent) {
		return errShape
	}
	switch {
	case tag == tagObject && object.Fits(args, object.StrType) && j.states >= stateOwn:
		j.recipe, _ = textOf(args[0])
		if j.target.Absent() {
			j.target, err = d.makeObject(j.recipe, args[1:])
		}
	case tag == tagTuple && j.states == 0:
		if err = t.ChargeItems(len(args), object.ValueSize); err == nil {
			j.target = t.NewTuple(args...)
		}
	case tag == tagList && len(args) == 0:
		if j.target.Absent() {
			j.target = object.Ref(t.NewList(nil))
		}
	case tag == tagRecord && object.Fits(args, object.TupleType):
		j.keys = object.Self[*object.Tuple](args[0])
		fallthrough
	case tag == tagDict && j.states%3 == 0:
		if j.target.Absent() {
			j.target = object.Ref(t.NewLooseDict())
		}
	default:
		return errShape
	}
	return err
}

func (d *decoder) fill(j *job, state []value) error {
	tag := d.tag(j.node)
	if !mayLackState[j.recipe] && slices.ContainsFunc(state, value.Absent) {
		return errShape
	}
	switch o := j.target.Object().(type) {
	case *object.List:
		if tag == tagList {
			o.Replace(nil)
			return o.AppendAll(d.t, state)
		}
	case *object.Dict:
		if tag == tagRecord {
			return d.fillRecord(o, j.keys, state)
		}
		if tag == tagDict {
			return d.fillDict(o, state)
		}
	}
	switch tag {
	case tagTuple:
		return nil
	case tagObject:
		return d.fillObject(j.recipe, j.target, state)
	}
	return errShape
}
