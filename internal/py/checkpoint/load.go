package checkpoint

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/checkpoint/parts"
	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

type loader struct {
	*decoder
	files             *vfs.View
	finishDirectories []func() error
	fromInterpreter   bool
	clocks            Clocks
	usage             vfs.Usage
	lastIdentity      uint32
	omitted           []protocol.Omission
}

// entry is an entry of the body, of which only the kind has been read.
type entry struct {
	kind string
	at   cursor
	args int
}

// libraryIdentities is where the ids start that are given out during a load, far from those that it restores.
const libraryIdentities = object.MaxIdentity - 1<<24

// Load fills a session that has run nothing. Call it while the budget runs. After an error the session must be discarded.
// The clocks are zero if the checkpoint has none.
func Load(session *interp.Session, sealed [][]byte) (Clocks, []protocol.Omission, error) {
	t := session.Thread
	pieces, size, err := parts.Check(sealed)
	if err == nil && size > sizeLimit(t) {
		err = tooLarge(t)
	}
	if err != nil {
		return Clocks{}, nil, err
	}
	g, err := newGraph(t, bytes.Join(pieces, nil))
	if err != nil {
		return Clocks{}, nil, err
	}
	l := &loader{files: t.Host.Files(), decoder: &decoder{
		graph: g, describer: describer{t, session.Globals},
		shared: make([]sharedNode, g.sharedCount), waiting: map[int32][]job{}, failures: map[int32]error{}, shapes: map[*object.Tuple]*object.Dict{},
	}}
	l.library = newCatalog(l.describer)
	host := t.Host
	t.Host = new(mutedHost)
	defer func() { t.Host = host }()
	defer t.ResetScopes()
	t.Keep(object.Ref(l.decoder))
	err = l.load()
	return l.clocks, l.omitted, err
}

func (l *loader) load() error {
	t, before := l.t, l.files.Usage()
	t.SetLastIdentity(libraryIdentities)
	if len(l.top) == 0 || l.entryAt(l.top[0]).kind != entryWriter {
		return parts.Damaged("it does not say what wrote it")
	}
	// The temporary files were counted when they were first written.
	l.files.SetUsage(vfs.Usage{})
	defer func() {
		now := l.files.Usage()
		l.files.SetUsage(vfs.Usage{Bytes: max(before.Bytes, now.Bytes, l.usage.Bytes), Files: max(before.Files, now.Files, l.usage.Files)})
	}()
	if err := l.loadEntries(entryWriter, entryImports, entryFile); err != nil {
		return err
	}
	for _, finish := range slices.Backward(l.finishDirectories) {
		if err := l.note("a temporary directory", finish()); err != nil {
			return err
		}
	}
	l.library = newCatalog(l.describer)
	if err := l.loadEntries(entryIdentified); err != nil {
		return err
	}
	if err := l.library.rehash(t); err != nil {
		return err
	}
	if err := l.loadEntries("", entryVariable, entryMember, entryRefill, entrySetting, entryClasses, entrySession); err != nil {
		return err
	}
	t.ClassEpoch++
	if l.fromInterpreter {
		t.SetLastIdentity(l.lastIdentity)
	}
	return t.Poll()
}

// entryAt returns a node at the top. Its kind is "" if it is only a value that was written ahead.
func (l *loader) entryAt(number int32) (e entry) {
	if l.tag(number) != tagEntry {
		return e
	}
	e.kind = "?"
	if e.at, e.args, _ = l.open(number); e.args > 0 {
		if kind, _ := l.read(&e.at); kind != noNode && l.tag(kind) == tagStr {
			e.kind, e.args = cmp.Or(string(l.content(&l.nodes[kind])), "?"), e.args-1
		}
	}
	return e
}

var knownEntries = []string{
	"", entryWriter, entrySession, entryImports, entryIdentified, entryFile, entryVariable, entrySetting, entryMember, entryRefill, entryClasses,
}

// loadEntries loads those of some kinds, in the order of the body.
func (l *loader) loadEntries(kinds ...string) error {
	for _, number := range l.top {
		e, name, err := l.entryAt(number), "", l.t.Tick()
		scope := l.t.OpenScope()
		switch {
		case err != nil:
		case !slices.Contains(knownEntries, e.kind):
			return parts.Damaged("it has an entry of an unknown kind")
		case !slices.Contains(kinds, e.kind):
		case e.kind == "":
			_, err = l.build(l.resolve(number), value{}) // the entry that needs it reports a failure
		default:
			name, err = l.loadEntry(e)
		}
		l.t.CloseScope(scope)
		if err := l.note(name, err); err != nil {
			return err
		}
	}
	return nil
}

// note lists what could not be loaded, unless it has no name. It returns only an error that ends the load.
func (l *loader) note(name string, err error) error {
	switch {
	case l.t.Halted() != nil:
		return l.t.Halted()
	case err == nil:
	case isFatal(err) || errors.Is(err, parts.ErrDamaged):
		return err
	case name != "":
		reason := err.Error()
		if e, ok := err.(*object.Exception); ok && e.Type() == object.ValueError && len(e.Args.Items) == 1 {
			reason, _ = textOf(e.Args.Items[0])
		}
		l.omitted = addOmission(l.omitted, name, reason)
	}
	return nil
}

// arguments makes an entry's arguments, and returns those before the first that fails.
func (l *loader) arguments(e entry) (args []value, err error) {
	for i := range e.args {
		number, v := l.read(&e.at)
		var target value
		if e.kind == entryRefill && i == 2 {
			if target = args[1]; target.IsShared() || number == noNode {
				return args, object.ErrRecipe
			}
		}
		if number != noNode {
			if v, err = l.build(number, target); err != nil {
				return args, err
			}
		}
		l.t.Keep(v)
		args = append(args, v)
	}
	return args, nil
}

// loadEntry also returns what users are told is missing if it fails.
func (l *loader) loadEntry(e entry) (name string, err error) {
	t := l.t
	a, err := l.arguments(e)
	var subject string
	if len(a) > 0 {
		subject, _ = textOf(a[0])
	}
	switch name = cmp.Or(subject, "the "+e.kind); e.kind {
	case entryMember, entryRefill:
		name = "the module " + subject
	case entryClasses, entryIdentified:
		name = "" // the variables that hold these are reported
	}
	if err != nil {
		return name, err
	}
	switch {
	case e.kind == entryWriter && object.Fits(a, object.StrType, nil):
		l.fromInterpreter = subject == writerName
		l.trustsHashes = l.fromInterpreter && a[1].Is(object.Int64(hashProbe(t)))
		if l.fromInterpreter {
			l.globals.Clear()
		}
	case e.kind == entryImports:
		err = l.loadImports(a)
	case e.kind == entryFile:
		return l.loadFile(a)
	case e.kind == entryIdentified && object.Fits(a, nil, object.IntType):
		t.SetIdentity(a[0], uint32(a[1].SmallInt()&object.MaxIdentity))
	case e.kind == entryVariable && object.Fits(a, object.StrType, nil):
		err = l.globals.Set(t, a[0], a[1])
	case e.kind == entrySetting && object.Fits(a, object.StrType, nil):
		err = lacking("such setting")
		if set := object.SettingOf(subject).Set; set != nil {
			err = set(t, a[1])
		}
	case e.kind == entryMember && object.Fits(a, object.StrType, object.DictType, object.StrType, object.BoolType) && len(a) == 5:
		err = l.loadMember(object.Self[*object.Dict](a[1]), a[2], a[3].Bool(), a[4])
	case e.kind == entryRefill && len(a) == 3:
	case e.kind == entryClasses:
		var classes []*object.Type
		for _, v := range a {
			class, _ := v.Object().(*object.Type)
			classes = append(classes, class)
		}
		t.OrderClasses(classes)
	case e.kind == entrySession && object.Fits(a, object.StrType, object.IntType, object.IntType):
		return "the working directory", l.loadSession(subject, a[1:])
	default:
		err = errShape
	}
	return name, err
}

func (l *loader) loadImports(names []value) error {
	for _, v := range names {
		name, _ := textOf(v)
		err := lacking("such module")
		if object.StandardModule(name) != nil {
			_, err = l.t.Import(name)
		} else if !l.fromInterpreter {
			continue // a machine lists hundreds, and the variables that need them are reported
		}
		if err := l.note("the module "+name, err); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) loadMember(namespace *object.Dict, key value, last bool, v value) (err error) {
	if last || v.Absent() {
		_, err = namespace.Delete(l.t, key)
	}
	if err == nil && v.Present() {
		err = namespace.Set(l.t, key, v)
	}
	return err
}

// loadSession takes the numbers of the session's entry. A machine writes only the first two.
func (l *loader) loadSession(directory string, numbers []value) error {
	var n [7]int64
	for i := range min(len(n), len(numbers)) {
		n[i] = max(numbers[i].SmallInt(), 0)
	}
	l.t.RecursionLimit, l.t.MaxIntDigits = int(min(max(n[0], 2), 1<<31-1)), int(min(n[1], 1<<31-1))
	if len(numbers) >= len(n) {
		l.lastIdentity, l.usage = uint32(n[2]&object.MaxIdentity), vfs.Usage{Bytes: n[5], Files: n[6]}
		l.clocks = Clocks{Origin: time.Unix(0, n[3]), CPU: time.Duration(n[4])}
	}
	if directory == l.files.Directory() {
		return nil
	}
	return l.files.Chdir(directory)
}
