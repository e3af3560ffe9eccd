package sqlite3

import (
	"bytes"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// The ways in which a connection finds the converter of a column.
const parseDeclaredTypes, parseColumnNames = 1, 2

// describe sets the cursor's description, inside a call.
func (c *cursor) describe(e *engine) error {
	const timesRecompiled = 5
	st, t := c.statement, e.t
	count := e.lib.Xsqlite3_column_count(st.handle)
	if count == 0 {
		return nil
	}
	if recompiled := e.lib.Xsqlite3_stmt_status(st.handle, timesRecompiled, 0); st.description.Absent() || recompiled != st.recompiled {
		columns, err := t.NewTupleLen(int(count))
		if err != nil {
			return err
		}
		for i := range count {
			at := e.lib.Xsqlite3_column_name(st.handle, i)
			if at == 0 {
				return budget.ErrMemory
			}
			name := e.cString(at)
			if before, _, found := bytes.Cut(name, []byte("[")); found && c.connection.detectTypes&parseColumnNames != 0 {
				name = bytes.TrimSuffix(before, []byte(" "))
			}
			if err := t.Charge(len(name)); err != nil {
				return err
			}
			none := object.None
			columns.Items[i] = t.NewTuple(t.NewStr(object.Sanitize(string(name))), none, none, none, none, none, none)
		}
		st.description, st.recompiled = object.Ref(columns), recompiled
	}
	c.description = st.description
	return nil
}

func (c *cursor) findConverters(t *thread, e *engine) error {
	c.converters = nil
	detect, st := c.connection.detectTypes, c.statement
	if detect == 0 || !st.isUnfinished {
		return nil
	}
	for i := range int32(len(object.Self[*object.Tuple](c.description).Items)) {
		var names []string
		err := c.call(e, func() error {
			if detect&parseColumnNames != 0 {
				// The name is in the first brackets that close, as in "p [point]".
				before, _, closes := strings.Cut(string(e.cString(e.lib.Xsqlite3_column_name(st.handle, i))), "]")
				if open := strings.LastIndexByte(before, '['); closes && open >= 0 {
					names = append(names, before[open+1:])
				}
			}
			if at := e.lib.Xsqlite3_column_decltype(st.handle, i); detect&parseDeclaredTypes != 0 && at != 0 {
				declared := string(e.cString(at))
				names = append(names, declared[:strings.IndexAny(declared+" ", " (")])
			}
			return nil
		})
		var converter value
		for _, name := range names {
			if err == nil && converter.Absent() {
				converter, err = e.session.converter(t, name)
			}
		}
		if err != nil {
			return err
		}
		t.Note(object.ValueSize)
		c.converters = append(c.converters, converter)
	}
	return nil
}

var nameUpper = object.StaticStr("upper")

func (s *session) converter(t *thread, name string) (value, error) {
	key, err := t.CallMethod(t.NewStr(object.Sanitize(name)), nameUpper)
	if err != nil {
		return value{}, err
	}
	return s.converters.Get(t, key)
}

// readRow returns the row that is ready. The converters and the text factory run after SQLite has been left.
func (c *cursor) readRow(t *thread, e *engine) (row *object.Tuple, err error) {
	type conversion struct {
		column   int32
		function value
	}
	var conversions []conversion
	st, textFactory := c.statement, c.connection.textFactory
	wantsStr := textFactory.Is(object.Ref(object.StrType))
	err = c.call(e, func() (err error) {
		count := e.lib.Xsqlite3_data_count(st.handle)
		if row, err = t.NewTupleLen(int(count)); err != nil {
			return err
		}
		for i := range count {
			at := e.lib.Xsqlite3_column_value(st.handle, i)
			if int(i) < len(c.converters) && c.converters[i].Present() {
				if row.Items[i], err = e.readForConverter(at); err != nil {
					return err
				}
				if !row.Items[i].IsNone() {
					conversions = append(conversions, conversion{i, c.converters[i]})
				}
				continue
			}
			v, kind, err := e.read(at, !wantsStr)
			if err != nil {
				return err
			}
			row.Items[i] = v
			if undecoded, ok := v.Object().(*object.Bytes); ok && kind == typeText {
				if wantsStr {
					return errNotUTF8(e.cString(e.lib.Xsqlite3_column_name(st.handle, i)), undecoded.String())
				}
				conversions = append(conversions, conversion{i, textFactory})
			}
		}
		return t.Spend(4 * int(count))
	})
	for i := 0; i < len(conversions) && err == nil; i++ {
		item := &row.Items[conversions[i].column]
		*item, err = t.Call(conversions[i].function, *item)
	}
	return row, err
}

// readForConverter returns any value as bytes, or None if it is NULL or an empty blob.
func (e *engine) readForConverter(at address) (value, error) {
	kind := e.lib.Xsqlite3_value_type(at)
	if kind == typeNull {
		return object.None, nil
	}
	content, err := e.contentOf(at, kind)
	if err != nil || len(content) == 0 {
		return object.None, err
	}
	return e.t.NewBytes(string(content)), nil
}

func errNotUTF8(column []byte, text string) error {
	const longest = 198
	text, _, _ = strings.Cut(text[:min(len(text), longest)], "\x00")
	message := "Could not decode to UTF-8 column '" + string(column[:min(len(column), longest)]) + "' with text '" + text + "'"
	var ascii strings.Builder
	for _, c := range []byte(message[:min(len(message), longest)]) {
		if c < 0x80 {
			ascii.WriteByte(c)
		} else {
			ascii.WriteRune('\uFFFD')
		}
	}
	return object.Errorf(operationalError, "%s", ascii.String())
}
