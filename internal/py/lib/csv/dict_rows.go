package csv

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// Both classes keep their state in attributes, which scripts read, assign and override.
var (
	dictReaderType = object.NewPlainSubtype("csv.DictReader", object.ObjectType)
	dictWriterType = object.NewPlainSubtype("csv.DictWriter", object.ObjectType)
)

var (
	nameDialect      = object.StaticStr("dialect")
	nameExtrasAction = object.StaticStr("extrasaction")
	nameFieldNames   = object.StaticStr("fieldnames")
	nameGet          = object.StaticStr("get")
	nameKnownFields  = object.StaticStr("_fieldnames")
	nameLineNumber   = object.StaticStr("line_num")
	nameReader       = object.StaticStr("reader")
	nameRestKey      = object.StaticStr("restkey")
	nameRestValue    = object.StaticStr("restval")
	nameWriteRow     = object.StaticStr("writerow")
	nameWriter       = object.StaticStr("writer")
)

func init() {
	dictReaderType.Define(defineDictReader)
	dictWriterType.Define(defineDictWriter)
}

// attributes reads and writes an instance's attributes, and keeps the first failure. After one, they all read as None.
type attributes struct {
	t    *thread
	self value
	err  error
}

func (a *attributes) keep(v value, err error) value {
	if a.err == nil {
		a.err = err
	}
	if a.err != nil {
		return object.None
	}
	return v
}

func (a *attributes) get(name *object.Str) value {
	if a.err != nil {
		return object.None
	}
	return a.keep(a.t.GetAttr(a.self, name))
}

func (a *attributes) set(name *object.Str, v value) {
	if a.err == nil {
		a.err = a.t.SetAttr(a.self, name, v)
	}
}

// reusable returns field names in a form that can be iterated again and again.
func reusable(t *thread, names value) (value, error) {
	if _, oneShot := t.AsIterator(names); !oneShot {
		return names, nil
	}
	l, err := t.ToList(names)
	return object.Ref(l), err
}

func defineDictReader(d *object.TypeDef) {
	d.Doc("Reads rows as dicts, whose keys are fieldnames or else the first row.")
	d.Generic()
	builtins.DefineInstanceDict(d)
	open := withDialect("reader", newReader)
	d.Method("__init__(self, f, fieldnames=None, restkey=None, restval=None, dialect='excel', *args, **kwds)",
		func(t *thread, a []value) (value, error) {
			self := attributes{t: t, self: a[0]}
			self.set(nameKnownFields, self.keep(reusable(t, a[2])))
			self.set(nameRestKey, a[3])
			self.set(nameRestValue, a[4])
			self.set(nameReader, self.keep(open(t, append([]value{a[6], a[1], a[5]}, a[7:]...))))
			self.set(nameDialect, a[5])
			self.set(nameLineNumber, object.Int(0))
			return object.None, self.err
		})
	d.GetSet("fieldnames", dictReaderFieldNames, func(t *thread, self, v value) error { return t.SetAttr(self, nameKnownFields, v) })
	d.Method("__iter__(self)", object.ReturnSelf)
	d.Method("__next__(self)", dictReaderNext)
}

// nextRow returns the reader's next row, or absent at the end.
func (a *attributes) nextRow() value {
	source := a.get(nameReader)
	if a.err != nil {
		return value{}
	}
	rows, ok := a.t.AsIterator(source)
	if !ok {
		a.err = object.TypeErrorf("'%s' object is not an iterator", source.TypeName())
		return value{}
	}
	row := a.keep(a.t.Next(rows))
	if a.set(nameLineNumber, a.keep(a.t.GetAttr(source, nameLineNumber))); a.err != nil {
		return value{}
	}
	return row
}

func dictReaderFieldNames(t *thread, instance value) (value, error) {
	self := attributes{t: t, self: instance}
	names := self.get(nameKnownFields)
	if names.IsNone() {
		names = self.nextRow().Or(object.None)
		self.set(nameKnownFields, names)
	}
	return names, self.err
}

func itemsOf(t *thread, sequence value) ([]value, error) {
	if items, ok := sequence.ExactItems(); ok {
		return items, nil
	}
	l, err := t.ToList(sequence)
	return l.Items, err
}

func dictReaderNext(t *thread, a []value) (value, error) {
	self := attributes{t: t, self: a[0]}
	names := self.get(nameFieldNames)
	var fields []value
	for len(fields) == 0 && self.err == nil {
		if row := self.nextRow(); row.Present() {
			fields, self.err = itemsOf(t, row)
		} else if self.err == nil {
			self.err = object.NewException(object.StopIteration)
		}
	}
	if self.err != nil {
		return value{}, self.err
	}
	record, n := t.NewDict(), 0
	err := t.Each(names, func(name value) error {
		if n++; n <= len(fields) {
			return record.Set(t, name, fields[n-1].Or(object.None))
		}
		return record.Set(t, name, self.get(nameRestValue))
	})
	if err == nil && n < len(fields) {
		err = record.Set(t, self.get(nameRestKey), self.keep(t.NewListOf(fields[n:]...)))
	}
	return self.keep(object.Ref(record), err), self.err
}

func defineDictWriter(d *object.TypeDef) {
	d.Doc("Writes dicts as rows, in the order of fieldnames.")
	d.Generic()
	builtins.DefineInstanceDict(d)
	open := withDialect("writer", newWriter)
	d.Method("__init__(self, f, fieldnames, restval='', extrasaction='raise', dialect='excel', *args, **kwds)",
		func(t *thread, a []value) (value, error) {
			action, err := object.StrArgument("extrasaction", a[4], "")
			if len(action) < 100 { // a longer one is wrong in any case, and slow to change
				action = strings.ToLower(action)
			}
			if err == nil && action != "raise" && action != "ignore" {
				err = object.ValueErrorf("extrasaction (%s) must be 'raise' or 'ignore'", action)
			}
			self := attributes{t: t, self: a[0], err: err}
			self.set(nameFieldNames, self.keep(reusable(t, a[2])))
			self.set(nameRestValue, a[3])
			self.set(nameExtrasAction, t.NewStr(action))
			self.set(nameWriter, self.keep(open(t, append([]value{a[6], a[1], a[5]}, a[7:]...))))
			return object.None, self.err
		})
	d.Method("writeheader(self)", func(t *thread, a []value) (value, error) {
		names, err := t.GetAttr(a[0], nameFieldNames)
		header := t.NewDict()
		if err == nil {
			err = t.Each(names, func(name value) error { return header.Set(t, name, name) })
		}
		if err != nil {
			return value{}, err
		}
		return t.CallMethod(a[0], nameWriteRow, object.Ref(header))
	})
	d.Method("writerow(self, rowdict)", func(t *thread, a []value) (value, error) { return writeRecord(t, a[0], a[1]) })
	d.Method("writerows(self, rowdicts)", func(t *thread, a []value) (value, error) {
		return object.None, t.Each(a[1], func(record value) error {
			_, err := writeRecord(t, a[0], record)
			return err
		})
	})
}

func writeRecord(t *thread, instance, record value) (value, error) {
	defer t.CloseScope(t.OpenScope())
	self := attributes{t: t, self: instance}
	names, filler, action, target := self.get(nameFieldNames), self.get(nameRestValue), self.get(nameExtrasAction), self.get(nameWriter)
	if s, ok := object.As[*object.Str](action); self.err == nil && ok && s.String() == "raise" {
		self.err = refuseExtras(t, record, names)
	}
	if self.err != nil {
		return value{}, self.err
	}
	known, _ := names.ExactItems()
	row, err := t.NewListCap(len(known))
	if err != nil {
		return value{}, err
	}
	err = t.Each(names, func(name value) (err error) {
		var field value
		if d, exact := record.Object().(*object.Dict); exact {
			field, err = d.Get(t, name)
		} else {
			field, err = t.CallMethod(record, nameGet, name, filler)
		}
		if err != nil {
			return err
		}
		return row.Append(t, field.Or(filler))
	})
	if err != nil {
		return value{}, err
	}
	return t.CallMethod(target, nameWriteRow, object.Ref(row))
}

// hasLeadingKeys reports whether record is a dict of the first so many names, in order, as most are.
func hasLeadingKeys(record, names value) bool {
	d, exact := record.Object().(*object.Dict)
	items, _ := names.ExactItems()
	if !exact || d.Len() > len(items) {
		return false
	}
	for key := range d.All() {
		mine, _ := key.Object().(*object.Str)
		theirs, _ := items[0].Object().(*object.Str)
		if mine == nil || theirs == nil || mine != theirs && mine.String() != theirs.String() {
			return false
		}
		items = items[1:]
	}
	return true
}

func refuseExtras(t *thread, record, names value) error {
	if hasLeadingKeys(record, names) {
		return nil
	}
	extras, err := t.CallMethod(record, object.NameKeys)
	if err == nil {
		extras, err = t.Binary(op.Sub, extras, names)
	}
	if err != nil {
		return err
	}
	b := t.NewBuilder()
	builtins.WriteReprs(t, &b, extras)
	list, err := b.Text()
	if err == nil && list != "" {
		err = object.ValueErrorf("dict contains fields not in fieldnames: %s", list)
	}
	return err
}
