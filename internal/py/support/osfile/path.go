// Package osfile joins Python to package vfs: path arguments, OSError, and file
// descriptors. The io and os modules and the importer share it.
package osfile

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/codec"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// systemCallSteps is the cost of one request to the host.
const systemCallSteps = 300

// View returns the session's files, and spends the steps of one operation on them.
func View(t *object.Thread) *vfs.View {
	t.Owe(systemCallSteps)
	return t.Host.Files()
}

var nameFSPath = object.StaticStr("__fspath__")

func isText(v object.Value) bool {
	return v.IsInstance(object.StrType) || v.IsInstance(object.BytesType)
}

// IsPath reports whether FSPath would try v.
func IsPath(t *object.Thread, v object.Value) bool {
	return isText(v) || t.Lookup(v.Type(), nameFSPath).Given()
}

// FSPath is os.fspath.
func FSPath(t *object.Thread, v object.Value) (object.Value, error) {
	if isText(v) {
		return v, nil
	}
	if !IsPath(t, v) {
		return object.Value{}, object.TypeErrorf("expected str, bytes or os.PathLike object, not %s", v.TypeName())
	}
	result, err := t.CallSpecial(v, nameFSPath)
	if err == nil && !isText(result) {
		err = object.TypeErrorf("expected %s.__fspath__() to return str or bytes, not %s", v.TypeName(), result.TypeName())
	}
	return result, err
}

// Path is a path argument.
type Path struct {
	// Value is the str or bytes that the script gave, and Name its bytes.
	Value object.Value
	Name  string
}

// PathOf converts a str, bytes or os.PathLike.
func PathOf(t *object.Thread, v object.Value) (Path, error) {
	v, err := FSPath(t, v)
	if err != nil {
		return Path{}, err
	}
	p := Path{Value: v}
	if s, ok := object.As[*object.Str](v); ok {
		encoder := codec.Encoder{Codec: codec.UTF8, Errors: "surrogateescape"}
		p.Name, err = encoder.Encode(t, s)
	} else {
		p.Name, err = t.BytesOf(v)
	}
	t.Owe(len(p.Name) >> 6)
	return p, err
}

// HasNull reports whether the path holds a byte that no file name can.
func (p Path) HasNull() bool { return strings.IndexByte(p.Name, 0) >= 0 }

// Like returns a file name as the same type as the path.
func (p Path) Like(t *object.Thread, name string) (object.Value, error) {
	if p.Value.Present() && p.Value.IsInstance(object.BytesType) {
		return t.NewBytes(name), nil
	}
	if utf8.ValidString(name) {
		return t.NewStr(name), nil
	}
	return codec.Decode(t, name, "utf-8", "surrogateescape")
}

// Error turns an error of package vfs into OSError about up to two files. It passes others on.
func Error(t *object.Thread, err error, files ...object.Value) error {
	failure, ok := errors.AsType[*vfs.Error](err)
	if !ok {
		return err
	}
	args := []object.Value{object.Int(int(failure.Number)), t.NewStr(failure.Error())}
	switch len(files) {
	case 1:
		args = append(args, files[0])
	case 2:
		args = append(args, files[0], object.None, files[1])
	}
	return t.Raise(object.Ref(object.OSError), args...)
}
