package urllib

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// readQuery returns the list of a query's pairs, or if grouped a dict of the values of each name.
func readQuery(t *thread, a []value) (value, error) {
	keepBlank, strict, grouped := a[2].Is(object.True), a[3].Is(object.True), a[6].Is(object.True)
	c := coding{encoding: a[4], errors: a[5], plus: true}
	f, query, err := contentOf(t, a[0])
	if err != nil {
		return value{}, err
	}
	separatorForm, separator, err := contentOf(t, a[1])
	if err != nil {
		return value{}, err
	}
	if separator == "" || separatorForm != f {
		return value{}, object.ValueErrorf("Separator must be of type string or bytes.")
	}
	var fields value
	if grouped {
		fields = object.Ref(t.NewDict())
	} else {
		fields = object.Ref(t.NewList(nil))
	}
	for more := query != ""; more; {
		var field string
		field, query, more = strings.Cut(query, separator)
		name, text, hasEquals := strings.Cut(field, "=")
		if strict && !hasEquals {
			return value{}, refuse(t, "bad query field: ", f.of(t, field))
		}
		if err = t.Tick(); err == nil && (text != "" || keepBlank && field != "") {
			err = c.addField(t, fields, f, name, text)
		}
		if err != nil {
			return value{}, err
		}
	}
	return fields, nil
}

func (c coding) addField(t *thread, fields value, f form, name, text string) error {
	defer t.CloseScope(t.OpenScope())
	key, err := c.unquote(t, f, name)
	if err != nil {
		return err
	}
	item, err := c.unquote(t, f, text)
	if err != nil {
		return err
	}
	if pairs, ok := fields.Object().(*object.List); ok {
		return pairs.Append(t, t.NewTuple(key, item))
	}
	slot, err := object.Self[*object.Dict](fields).Slot(t, key, object.None)
	if err != nil {
		return err
	}
	if earlier, ok := slot.Object().(*object.List); ok {
		return earlier.Append(t, item)
	}
	*slot = object.Ref(t.NewList([]value{item}))
	return nil
}

// queryWriter is the state of urlencode.
type queryWriter struct {
	t   *thread
	out object.Builder
	// quoteVia is the script's own function, or None where quoter does the work.
	quoteVia, safe value
	quoter         quoter
}

func writeQuery(t *thread, a []value) (_ value, err error) {
	pairs, spread := a[0], a[1].Is(object.True)
	w := queryWriter{t: t, safe: a[2], quoteVia: a[5]}
	w.quoter.coding = coding{encoding: a[3], errors: a[4], plus: a[6].Is(object.True)}
	if w.quoteVia.IsNone() {
		if w.quoter, err = newQuoter(t, w.safe, w.quoter.coding); err != nil {
			return value{}, err
		}
	}
	w.out = t.NewBuilder()
	w.out.Fail(t.EachUnpackedPair(pairs, func(name, v value) error {
		scope, reserved := t.OpenScope(), w.out.Reserved()
		err := w.pair(name, v, spread)
		t.CloseScopeKeeping(scope, w.out.Reserved()-reserved)
		return err
	}))
	return w.out.Str()
}

// pair writes name=v, or with spread such a field for each item of a v that is a sequence.
func (w *queryWriter) pair(name, v value, spread bool) error {
	t, before := w.t, w.out.Len()
	w.separate()
	start := w.out.Len()
	if err := w.quote(name, false); err != nil {
		return err
	}
	w.out.Byte('=')
	if !spread || v.IsInstance(object.StrType) || v.IsInstance(object.BytesType) {
		return w.quote(v, spread)
	}
	if _, err := t.Len(v); object.Matches(err, object.TypeError) {
		return w.quote(v, false)
	} else if err != nil {
		return err
	}
	if err := t.Reserve(w.out.Len() - start); err != nil {
		return err
	}
	prefix := string(w.out.Peek()[start:])
	w.out.Truncate(before)
	return t.Each(v, func(item value) error {
		scope, reserved := t.OpenScope(), w.out.Reserved()
		w.separate()
		w.out.WriteString(prefix)
		t.Owe(len(prefix) >> 5)
		err := w.quote(item, false)
		t.CloseScopeKeeping(scope, w.out.Reserved()-reserved)
		return err
	})
}

func (w *queryWriter) separate() {
	if w.out.Len() > 0 {
		w.out.Byte('&')
	}
}

// quote writes a name or a value. Unless asItIs, one that is not bytes goes through str().
func (w *queryWriter) quote(v value, asItIs bool) (err error) {
	t, q, isBytes := w.t, w.quoter, v.IsInstance(object.BytesType)
	if isBytes {
		q.encoding, q.errors = object.None, object.None
	} else if !asItIs {
		s, err := t.Str(v)
		if err != nil {
			return err
		}
		v = object.Ref(s)
	}
	switch {
	case w.quoteVia.IsNone():
		return q.write(t, &w.out, v)
	case isBytes:
		v, err = t.Call(w.quoteVia, v, w.safe)
	default:
		v, err = t.Call(w.quoteVia, v, w.safe, q.encoding, q.errors)
	}
	if err != nil {
		return err
	}
	quoted, err := object.StrArgument("the result of quote_via", v, "")
	w.out.WriteString(quoted)
	w.out.Fail(err)
	w.out.Fail(t.SpendBytes(len(quoted)))
	return w.out.Err()
}
