// Package urllib is Python's urllib package, which has only parse: the sandbox has no network.
package urllib

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

//go:embed parse.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "urllib"},
		&object.ModuleSpec{Name: "urllib.parse", Source: source},
		&object.ModuleSpec{Name: "_urllib", Define: func(d *object.ModuleDef) {
			d.Func("escape(data, safe, /)", escape)
			d.Func("unescape(data, /)", unescape)
		}},
	)
}

// escape writes %XX for every byte that is neither unreserved nor an ASCII byte of safe.
func escape(t *object.Thread, a []object.Value) (object.Value, error) {
	const unreserved, digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-~", "0123456789ABCDEF"
	data, err := t.BytesOf(a[0])
	if err != nil {
		return object.Value{}, err
	}
	safe, err := t.BytesOf(a[1])
	if err == nil {
		err = t.Spend((len(data) + len(safe)) / 4)
	}
	if err != nil {
		return object.Value{}, err
	}
	var plain [256]bool
	for _, set := range [...]string{unreserved, safe} {
		for i := range len(set) {
			plain[set[i]] = set[i] < 0x80
		}
	}
	out := t.NewBuilder()
	for i := range len(data) {
		if c := data[i]; plain[c] {
			out.Byte(c)
		} else {
			out.WriteBytes([]byte{'%', digits[c>>4], digits[c&15]})
		}
	}
	return out.Str()
}

// unescape replaces each %XX by its byte, and leaves any other % as it is.
func unescape(t *object.Thread, a []object.Value) (object.Value, error) {
	data, err := t.BytesOf(a[0])
	if err != nil {
		return object.Value{}, err
	}
	out := t.NewBuilder()
	for found := true; found; {
		var plain string
		plain, data, found = strings.Cut(data, "%")
		out.WriteString(plain)
		if err := t.Tick(); err != nil {
			return object.Value{}, err
		}
		if len(data) >= 2 {
			if c, err := strconv.ParseUint(data[:2], 16, 8); err == nil {
				out.Byte(byte(c))
				data = data[2:]
				continue
			}
		}
		if found {
			out.Byte('%')
		}
	}
	return out.Bytes()
}
