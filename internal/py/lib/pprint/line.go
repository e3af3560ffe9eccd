package pprint

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	nameFormat      = object.StaticStr("format")
	nameEntries     = object.StaticStr("_entries")
	nameSortDicts   = object.StaticStr("_sort_dicts")
	nameUnderscores = object.StaticStr("_underscore_numbers")
	groupedSpec     = object.StaticStr("_d")
)

// line writes a value on one line, as PrettyPrinter.format does.
type line struct {
	t *thread
	b object.Builder
	// context has the ids of the containers that the caller is in.
	printer, context, maxLevels value
	// overridden says that the printer has a format of its own, which is asked about each member.
	overridden, sorts, underscores bool
	unreadable, recursive          bool
}

// enclosing is a container that is being written.
type enclosing struct {
	container value
	outer     *enclosing
}

func oneLine(t *thread, a []value) (value, error) {
	l := line{t: t, b: t.NewBuilder(), printer: a[0], context: a[2], maxLevels: a[3]}
	level, err := t.ToInt(a[4])
	l.b.Fail(err)
	own := object.DictOf(l.printer)
	l.overridden = !t.Lookup(l.printer.Type(), nameFormat).Is(a[5]) || own != nil && own.GetStr(nameFormat).Present()
	l.sorts, l.underscores = l.truth(t.GetAttr(l.printer, nameSortDicts)), l.truth(t.GetAttr(l.printer, nameUnderscores))
	l.write(a[1], level, nil)
	text, err := l.b.Str()
	if err != nil {
		return value{}, err
	}
	return t.NewTuple(text, object.Bool(!l.unreadable), object.Bool(l.recursive)), nil
}

func (l *line) truth(v value, err error) (yes bool) {
	if err == nil {
		yes, err = l.t.Truth(v)
	}
	l.b.Fail(err)
	return yes
}

func (l *line) check(yes bool, err error) bool {
	l.b.Fail(err)
	return yes
}

// isShownAs reports whether v has the repr of a built-in type.
func (l *line) isShownAs(v value, typ *object.Type) bool {
	return v.Type() == typ || v.IsInstance(typ) && l.t.Lookup(v.Type(), object.NameRepr).Is(typ.Members().GetStr(object.NameRepr))
}

func (l *line) write(v value, level int, outer *enclosing) {
	if l.b.Fail(l.t.Tick()); l.b.Err() != nil {
		return
	}
	switch typ := v.Type(); {
	case typ == object.StrType || typ == object.FloatType || v.IsNone() || v.IsBool():
		l.b.Repr(v)
	case l.isShownAs(v, object.IntType) && !l.underscores:
		l.b.Repr(v)
	case l.isShownAs(v, object.IntType):
		text, err := l.t.Format(v, groupedSpec)
		if l.b.Fail(err); err == nil {
			l.b.WriteString(text.String())
		}
	case l.isShownAs(v, object.DictType):
		l.writeContainer(v, '{', "}", level, outer)
	case l.isShownAs(v, object.ListType):
		l.writeContainer(v, '[', "]", level, outer)
	case l.isShownAs(v, object.TupleType):
		length, err := l.t.Len(v)
		if l.b.Fail(err); length == 1 {
			l.writeContainer(v, '(', ",)", level, outer)
		} else {
			l.writeContainer(v, '(', ")", level, outer)
		}
	default:
		start := l.b.Len()
		l.b.Repr(v)
		l.unreadable = l.unreadable || l.b.Len() == start || l.b.Peek()[start] == '<'
	}
}

func (l *line) isOpen(v value, outer *enclosing) bool {
	for ; outer != nil; outer = outer.outer {
		if l.t.Owe(1); outer.container.Is(v) {
			return true
		}
	}
	// Nothing can have the id of an object that was never asked for it.
	return l.t.KnownIdentity(v) != 0 && l.check(l.t.Contains(l.context, object.Int64(l.t.ID(v))))
}

func (l *line) writeContainer(v value, opening byte, closing string, level int, outer *enclosing) {
	t := l.t
	switch {
	case !l.truth(v, nil):
		l.b.Byte(opening)
	case l.truth(l.maxLevels, nil) && !l.check(t.Less(object.Int(level), l.maxLevels)):
		l.b.Byte(opening)
		l.b.WriteString("...")
		l.unreadable, l.recursive = true, l.isOpen(v, outer) || l.recursive
	case l.isOpen(v, outer):
		l.b.WriteString("<Recursion on " + v.Type().Name + " with id=")
		l.b.Int(t.ID(v))
		closing, l.unreadable, l.recursive = ">", true, true
	default:
		if err := t.Enter(); err != nil {
			l.b.Fail(err)
			return
		}
		scope, reserved := t.OpenScope(), l.b.Reserved()
		t.Keep(v)
		l.b.Byte(opening)
		l.b.Fail(l.writeMembers(&enclosing{v, outer}, opening == '{', level+1))
		t.CloseScopeKeeping(scope, l.b.Reserved()-reserved)
		t.Leave()
	}
	l.b.WriteString(closing)
}

func (l *line) writeMembers(open *enclosing, paired bool, level int) error {
	t := l.t
	members, err := l.membersOf(open.container, paired)
	if err == nil && l.overridden {
		err = t.SetItem(l.context, object.Int64(t.ID(open.container)), object.Int(1))
	}
	for i := 0; err == nil && l.b.Err() == nil && i < len(*members); i++ {
		if paired && i%2 == 1 {
			l.b.WriteString(": ")
		} else if i > 0 {
			l.b.WriteString(", ")
		}
		if l.overridden {
			err = l.ask((*members)[i], level)
		} else {
			l.write((*members)[i], level, open)
		}
	}
	if err == nil && l.overridden {
		err = t.DelItem(l.context, object.Int64(t.ID(open.container)))
	}
	return err
}

// ask has the printer's own format write a member.
func (l *line) ask(member value, level int) error {
	var parts [3]value
	answer, err := l.t.CallMethod(l.printer, nameFormat, member, l.context, l.maxLevels, object.Int(level))
	if err == nil {
		err = l.t.Unpack(answer, parts[:])
	}
	if err != nil {
		return err
	}
	text, err := l.t.Str(parts[0])
	if err == nil {
		l.b.WriteString(text.String())
		l.unreadable, l.recursive = !l.truth(parts[1], nil) || l.unreadable, l.truth(parts[2], nil) || l.recursive
	}
	return err
}

// membersOf returns the items of a sequence, or the keys and values of a dict in turn.
func (l *line) membersOf(container value, paired bool) (*[]value, error) {
	t := l.t
	switch o := container.Object().(type) {
	case *object.List:
		return &o.Items, nil
	case *object.Tuple:
		return &o.Items, nil
	case *object.Dict:
		if members, err := l.entriesOf(o); members != nil || err != nil {
			return members, err
		}
	}
	members := t.NewList(nil)
	if !paired {
		return &members.Items, members.Extend(t, container)
	}
	entries, err := t.CallMethod(l.printer, nameEntries, container)
	if err != nil {
		return nil, err
	}
	t.Keep(entries)
	return &members.Items, t.EachUnpackedPair(entries, func(key, item value) error { return members.AppendAll(t, []value{key, item}) })
}

// entriesOf returns nil if the keys need sorting, unless they are a few short strs.
func (l *line) entriesOf(d *object.Dict) (*[]value, error) {
	const few, short = 32, 256
	t := l.t
	if l.sorts && d.Len() > few {
		return nil, nil
	}
	members, err := t.NewLooseList(2 * d.Len())
	if err != nil {
		return nil, err
	}
	t.Keep(object.Ref(members))
	t.Owe(d.Len())
	for i := d.Next(t, 0); i >= 0; i = d.Next(t, i+1) {
		key, item := d.At(i)
		place := len(members.Items)
		if l.sorts {
			text, ok := key.Object().(*object.Str)
			if !ok || len(text.String()) > short {
				return nil, nil
			}
			for place > 0 && strings.Compare(object.Self[*object.Str](members.Items[place-2]).String(), text.String()) > 0 {
				place -= 2
			}
		}
		members.Items = slices.Insert(members.Items, place, key, item)
	}
	return &members.Items, nil
}
