package hostcall

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/lib/json"
	"github.com/sandboa/sandboa/internal/py/object"
)

var functionType = object.NewType("async_function", nil, 0)

func init() { functionType.Define(defineFunction) }

const functionSize = 16

// function is a host function's name. Calling it goes through the table of the current call.
type function struct {
	object.Header
	declaration *Declaration // the latest that it had
}

func (*function) Type() *object.Type { return functionType }

func (*function) Walk(w *object.Walker) { w.Add(functionSize) }

func defineFunction(d *object.TypeDef) {
	d.Callable()
	text := func(name string, get func(*object.Thread, *Declaration) string) {
		d.Getter(name, func(t *object.Thread, self object.Value) (object.Value, error) {
			return t.NewStr(object.Sanitize(get(t, object.Self[*function](self).declaration))), nil
		})
	}
	text("__name__", func(_ *object.Thread, d *Declaration) string { return d.Name })
	text("__qualname__", func(_ *object.Thread, d *Declaration) string { return d.Name })
	text("__text_signature__", func(t *object.Thread, d *Declaration) string {
		signature := signatureOf(t, d)
		return signature[max(0, strings.IndexByte(signature, '(')):]
	})
	text("__doc__", docOf)
	d.Method("__repr__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return t.NewStr(object.Sanitize("<async function " + signatureOf(t, object.Self[*function](a[0]).declaration) + ">")), nil
	})
}

// Call checks the arguments and takes a copy of them. Nothing runs until the coroutine is awaited.
func (f *function) Call(t *object.Thread, args []object.Value, names []*object.Str) (object.Value, error) {
	b := object.State[table](t)
	d, err := b.lookUp(f.declaration.Name)
	if err != nil {
		return object.Value{}, err
	}
	var room [8]argument
	bound, err := d.bind(room[:0], args, names)
	if err != nil {
		return object.Value{}, err
	}
	defer t.CloseScope(t.OpenScope())
	arguments, err := d.encode(t, bound)
	if err == nil {
		err = b.count(&b.made)
	}
	if err != nil {
		return object.Value{}, err
	}
	return object.Ref(b.newCall(t, d.Name, arguments)), nil
}

// argument is a member of the JSON object.
type argument struct {
	name, key string
	value     object.Value
}

// bind appends one argument for each parameter, absent if it is left out, and then the extra keywords.
func (d *Declaration) bind(bound []argument, args []object.Value, names []*object.Str) ([]argument, error) {
	positional := len(args) - len(names)
	if positional > len(d.Params) {
		return nil, d.wrongArguments("too many positional arguments: it takes %d and got %d", len(d.Params), positional)
	}
	for i, param := range d.Params {
		if bound = append(bound, argument{name: param.Name, key: param.Key}); i < positional {
			bound[i].value = args[i]
		}
	}
	for n, keyword := range names {
		name, value := keyword.String(), args[positional+n]
		switch i := slices.IndexFunc(d.Params, func(p Param) bool { return p.Name == name || p.Key == name }); {
		case i >= 0 && bound[i].value.Present():
			return nil, d.wrongArguments("got multiple values for argument '%s'", name)
		case i >= 0:
			bound[i].value = value
		case d.ExtraKeywords:
			bound = append(bound, argument{name, name, value})
		default:
			return nil, d.wrongArguments("got an unexpected keyword argument '%.100s'", name)
		}
	}
	for i, param := range d.Params {
		if bound[i].value.Absent() && !param.Optional {
			return nil, d.wrongArguments("missing required argument '%s'", param.Name)
		}
		if param.OmitNone && bound[i].value.IsNone() {
			bound[i].value = object.Value{}
		}
	}
	return bound, nil
}

func (d *Declaration) encode(t *object.Thread, bound []argument) ([]byte, error) {
	if err := t.Reserve(callSize); err != nil {
		return nil, err
	}
	text := append(make([]byte, 0, 64), '{')
	for _, a := range bound {
		if a.value.Absent() {
			continue
		}
		if len(text) > 1 {
			text = append(text, ',')
		}
		key, _, err := json.Encode(t, t.NewStr(a.key), json.Destination{})
		if err != nil {
			return nil, err
		}
		value, where, err := json.Encode(t, a.value, json.Destination{Schema: d.Schema, Key: a.key, HasBytes: d.HasBytes})
		if isUnfit(err) {
			err = d.wrongArguments("%.100s%s: %s", a.name, where, message(t, err))
		}
		if err == nil {
			err = t.Reserve(len(key) + len(value))
		}
		if err != nil {
			return nil, err
		}
		text = append(append(append(slices.Grow(text, len(key)+len(value)+2), key...), ':'), value...)
	}
	return append(text, '}'), nil
}

func (d *Declaration) wrongArguments(format string, args ...any) error {
	return object.TypeErrorf("%s(): %s. Signature: %s", d.Name, fmt.Sprintf(format, args...), d.Signature)
}
