package checkpoint

import (
	"cmp"
	"slices"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/checkpoint/parts"
	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/lib/sys"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/vm"
)

type saver struct {
	*encoder
	omitted []protocol.Omission
	// err is the first error that is no refusal. Nothing is written after it.
	err error
}

// Save returns a session's state. Call it between calls, while the budget runs.
func Save(session *interp.Session, clocks Clocks) (protocol.Checkpoint, error) {
	t := session.Thread
	t.ResetScopes()
	hasOpenFiles := osfile.HasOpenFiles(t)
	defer t.IgnoreMemory()()
	defer t.ResetScopes()
	t.ForgetRecentStrs()
	// Describing a NaN or hashing may use up ids.
	lastIdentity := t.LastIdentity()
	defer t.SetLastIdentity(lastIdentity)

	modules := importedModules(t)
	fresh, err := freshCatalog(modules, sys.SettingsOf(t).Path)
	if err != nil {
		return protocol.Checkpoint{}, err
	}
	own := describer{t, session.Globals}
	library, err := pairWithLibrary(own, fresh)
	if err != nil {
		return protocol.Checkpoint{}, err
	}
	t.ForgetRecentStrs()
	s := &saver{encoder: newEncoder(own, library, sizeLimit(t))}
	s.add("", entryWriter, s.name(writerName), object.Int64(hashProbe(t)))
	s.saveAhead()
	s.saveTemporaryFiles()
	s.saveVariables()
	s.saveChanges()
	s.saveSettings()
	s.saveOrderAndIdentities()
	if hasOpenFiles {
		s.omit("the open files", "a file was not closed")
	}
	names := make([]value, len(modules))
	for i, name := range modules {
		names[i] = s.name(name)
	}
	s.add("", entryImports, names...)
	files := t.Host.Files()
	s.add("", entrySession, s.name(object.Sanitize(files.Directory())), object.Int(t.RecursionLimit), object.Int(t.MaxIntDigits), object.Int(int(lastIdentity)),
		object.Int64(clocks.Origin.UnixNano()), object.Int64(int64(clocks.CPU)), object.Int64(files.Usage().Bytes), object.Int64(files.Usage().Files))
	s.newSection()
	if s.err == nil && s.room < 0 {
		s.err = tooLarge(t)
	}
	if s.err != nil {
		return protocol.Checkpoint{}, s.err
	}
	return protocol.Checkpoint{Parts: parts.Seal(s.sections), Omitted: s.omitted}, nil
}

func (s *saver) omit(name, reason string) { s.omitted = addOmission(s.omitted, name, reason) }

// add writes an entry whose last argument is its subject. name is what users are told is missing if that cannot be saved.
func (s *saver) add(name, kind string, args ...value) {
	if s.err != nil {
		return
	}
	var subject value
	if len(args) > 0 {
		subject = args[len(args)-1]
	}
	s.note(name, subject, s.entry(kind, args...))
}

func (s *saver) note(name string, subject value, err error) {
	switch r, refused := err.(*refusal); {
	case !refused:
		s.err = err
	case !subject.IsInline() && r.object == object.HeaderOf(subject):
		s.omit(name, "it is "+r.what)
	default:
		s.omit(name, "it holds "+r.what)
	}
}

// saveAhead writes the definitions, and then each large variable in a section of its own. A small variable that
// refers into a large one comes later, so it does not change the large one's bytes by taking an object from it.
func (s *saver) saveAhead() {
	write := func(v value) {
		if s.err != nil {
			return
		}
		if err := s.ahead(v); err != nil {
			if _, refused := err.(*refusal); !refused { // the variable's own entry reports a refusal
				s.err = err
			}
		}
	}
	for _, v := range s.globals.All() {
		switch v.Object().(type) {
		case *object.Type, *vm.Function, *object.Module:
			write(v)
		}
	}
	s.newSection()
	for _, v := range s.globals.All() {
		if v.IsInline() {
			continue
		}
		if !s.numbers.has(object.HeaderOf(v)) && s.isLarge(v) {
			write(v)
			s.newSection()
		}
	}
}

// largeBytes is the size from which a value gets a section of its own.
const largeBytes = 32 << 10

// isLarge estimates a value's size, and looks at a few thousand objects at most.
func (s *saver) isLarge(v value) bool {
	const itemBytes = 16
	size := 0
	for queue := []value{v}; len(queue) > 0 && size < largeBytes; queue = queue[1:] {
		v, items := queue[0], 0
		if v.IsShared() {
			continue
		}
		s.t.Owe(1)
		var children []value
		switch o := v.Object().(type) {
		case *object.Type, *vm.Function, *object.Module:
		case *object.Dict:
			if items = o.Len(); items*itemBytes < largeBytes {
				children = valuesOf(o)
			}
		case *object.List, *object.Tuple:
			children, _ = v.ExactItems()
		case object.Wrapper:
			children = []value{o.Unwrap()}
		default:
			size += object.SizeOf(v)
		}
		if o, ok := v.Object().(object.Attributed); ok {
			queue = append(queue, object.RefOrNone(o.AsInstance().Dict()), object.RefOrNone(o.AsInstance().SlotValues()))
		}
		size += itemBytes * max(items, len(children))
		if size < largeBytes {
			queue = append(queue, children...)
		}
	}
	return size >= largeBytes
}

func (s *saver) saveVariables() {
	for key, v := range s.globals.All() {
		if name, ok := textOf(key); ok {
			s.add(name, entryVariable, s.name(name), v)
		} else {
			s.omit("a global", "its name is not a str")
		}
	}
}

func (s *saver) saveChanges() {
	for _, c := range s.library.changes {
		module := c.place.module
		if c.key.Present() && c.place.parent == nil {
			module, _ = textOf(c.key)
		}
		name := "the module " + module
		switch {
		case s.err != nil:
		case c.key.Present():
			s.add(name, entryMember, s.name(module), c.live, c.key, object.Bool(c.last), c.value)
		default:
			s.note(name, value{}, s.refill(module, c.live, c.description))
		}
	}
}

func (s *saver) saveSettings() {
	for _, name := range object.SettingNames() {
		switch v, refusal := object.SettingOf(name).Get(s.t); {
		case refusal != "":
			s.omit(name, refusal)
		case v.Present():
			s.add(name, entrySetting, s.name(name), v)
		}
	}
}

// saveOrderAndIdentities keeps the order of __subclasses__(), and the ids of objects that the loader does not make.
func (s *saver) saveOrderAndIdentities() {
	var classes []value
	for _, class := range s.t.Classes() {
		if s.numbers.has(&class.Header) && s.library.places[&class.Header] == nil {
			classes = append(classes, object.Ref(class))
		}
	}
	s.add("the order of the classes", entryClasses, classes...)

	identified := s.t.SharedWithIdentity()
	for _, p := range s.library.pairs {
		if s.t.KnownIdentity(p.live) != 0 {
			identified = append(identified, p.live)
		}
	}
	slices.SortFunc(identified, func(a, b value) int { return cmp.Compare(s.t.KnownIdentity(a), s.t.KnownIdentity(b)) })
	for _, v := range identified {
		// One that cannot be named is held by nothing that was saved.
		if s.err == nil && s.library.isNamed(v) {
			s.add("an id", entryIdentified, v, object.Int(int(s.t.KnownIdentity(v))))
		}
	}
}

// isNamed reports whether a loader finds v, and does not make it.
func (p *pairing) isNamed(v value) bool {
	if v.IsInline() || !v.IsShared() {
		return true
	}
	_, found := p.describeNative(v)
	return found && p.describe(v).refusal == ""
}
