package os

import (
	"io/fs"
	"path"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
)

func definePath(d *object.ModuleDef) {
	d.Doc("Operations on path names.")
	defineSeparators(d)
	d.Value("supports_unicode_filenames", object.False)
	d.Forward("_os_paths", "realpath", "relpath", "commonpath", "commonprefix", "expanduser", "expandvars", "samefile",
		"sameopenfile", "samestat", "ismount", "isjunction", "isdevdrive", "ALLOW_MISSING")
	d.Func("join(a, /, *p)", join)
	d.Func("_tidy(*segments)", tidy)
	d.Func("isabs(s)", func(t *thread, a []value) (value, error) {
		name, err := nameOf(t, a[0])
		return object.Bool(path.IsAbs(name.text)), err
	})
	d.Func("normcase(s)", func(t *thread, a []value) (value, error) { return osfile.FSPath(t, a[0]) })
	d.Func("abspath(path)", abspath)
	d.Func("_way(goal, origin, /)", way)
	defineTransform(d, "normpath(path)", 1, func(p string) pieces { return pieces{normalise(p)} })
	defineTransform(d, "basename(p)", 1, func(p string) pieces { return pieces{split(p)[1]} })
	defineTransform(d, "dirname(p)", 1, split)
	defineTransform(d, "split(p)", 2, split)
	defineTransform(d, "splitext(p)", 2, splitExtension)
	defineTransform(d, "splitdrive(p)", 2, func(p string) pieces { return pieces{"", p} })
	defineTransform(d, "splitroot(path)", 3, func(p string) pieces { return pieces{"", rootOf(p), p[len(rootOf(p)):]} })
	defineFileTests(d)
}

// pathName is the text of a str, or the content of a bytes.
type pathName struct {
	text    string
	isBytes bool
}

func nameOf(t *thread, v value) (pathName, error) {
	if s, ok := v.Object().(*object.Str); ok {
		return pathName{text: s.String()}, t.SpendBytes(len(s.String()))
	}
	v, err := osfile.FSPath(t, v)
	if err != nil {
		return pathName{}, err
	}
	if s, ok := object.As[*object.Str](v); ok {
		return pathName{text: s.String()}, t.SpendBytes(len(s.String()))
	}
	data, err := t.BytesOf(v)
	t.Owe(len(data) >> 5)
	return pathName{data, true}, err
}

// like returns a copy of text, with the name's type.
func (n pathName) like(t *thread, text string) value {
	if n.isBytes {
		return t.NewBytes(strings.Clone(text))
	}
	return object.Ref(t.CopyStr(text))
}

type pieces [3]string

// defineTransform adds a function from a path to the first piece, or to a tuple of count pieces.
func defineTransform(d *object.ModuleDef, signature string, count int, transform func(string) pieces) {
	d.Func(signature, func(t *thread, a []value) (value, error) {
		name, err := nameOf(t, a[0])
		if err != nil {
			return value{}, err
		}
		parts := transform(name.text)
		if count == 1 {
			return name.like(t, parts[0]), nil
		}
		var items [len(parts)]value
		for i, part := range parts[:count] {
			items[i] = name.like(t, part)
		}
		return t.NewTuple(items[:count]...), nil
	})
}

// rootOf keeps exactly two leading slashes, to which POSIX allows a meaning of their own.
func rootOf(p string) string {
	if strings.HasPrefix(p, "//") && !strings.HasPrefix(p, "///") {
		return "//"
	}
	if path.IsAbs(p) {
		return "/"
	}
	return ""
}

func normalise(p string) string {
	if rootOf(p) == "//" {
		return "/" + path.Clean(p)
	}
	return path.Clean(p)
}

func split(p string) pieces {
	head, tail := path.Split(p)
	if trimmed := strings.TrimRight(head, "/"); trimmed != "" {
		head = trimmed
	}
	return pieces{head, tail}
}

func splitExtension(p string) pieces {
	_, name := path.Split(p)
	extension := path.Ext(strings.TrimLeft(name, "."))
	return pieces{p[:len(p)-len(extension)], extension}
}

func abspath(t *thread, a []value) (value, error) {
	name, err := nameOf(t, a[0])
	if err != nil || path.IsAbs(name.text) {
		return name.like(t, normalise(name.text)), err
	}
	directory := t.Host.Files().Directory()
	if !name.isBytes {
		directory = object.Sanitize(directory)
	}
	return name.like(t, path.Join(directory, name.text)), nil
}

// way returns the relative path to one normal, absolute path from another.
func way(t *thread, a []value) (value, error) {
	goal, err := nameOf(t, a[0])
	if err != nil {
		return value{}, err
	}
	origin, err := nameOf(t, a[1])
	if err != nil {
		return value{}, err
	}
	down, up := strings.TrimLeft(goal.text, "/"), strings.TrimLeft(origin.text, "/")
	for up != "" {
		name, belowGoal, _ := strings.Cut(down, "/")
		other, belowOrigin, _ := strings.Cut(up, "/")
		if name != other {
			break
		}
		down, up = belowGoal, belowOrigin
	}
	out := t.NewBuilder()
	if up != "" {
		out.Repeat("../", strings.Count(up, "/")+1)
	}
	switch {
	case down != "":
		out.WriteString(down)
	case out.Len() > 0:
		out.Truncate(out.Len() - 1)
	default:
		out.Byte('.')
	}
	if goal.isBytes {
		return out.Bytes()
	}
	return out.Str()
}

func join(t *thread, a []value) (value, error) {
	joined, isBytes := t.NewBuilder(), false
	for i, v := range a {
		if i > 0 && !osfile.IsPath(t, v) {
			return value{}, object.TypeErrorf("join() argument must be str, bytes, or os.PathLike object, not '%s'", v.TypeName())
		}
		name, err := nameOf(t, v)
		switch {
		case err != nil:
			return value{}, err
		case i > 0 && name.isBytes != isBytes:
			return value{}, object.TypeErrorf("Can't mix strings and bytes in path components")
		case path.IsAbs(name.text):
			joined.Truncate(0)
		case joined.Len() > 0 && joined.Peek()[joined.Len()-1] != '/':
			joined.Byte('/')
		}
		joined.WriteString(name.text)
		isBytes = name.isBytes
	}
	if isBytes {
		return joined.Bytes()
	}
	return joined.Str()
}

// tidy joins segments as pathlib does: without empty parts and ".", but with "..". No parts give "".
func tidy(t *thread, a []value) (value, error) {
	joined := t.NewBuilder()
	for _, v := range a {
		name, err := nameOf(t, v)
		if err != nil {
			return value{}, err
		}
		if name.isBytes {
			return value{}, object.TypeErrorf("expected str, not bytes")
		}
		if root := rootOf(name.text); root != "" {
			joined.Truncate(0)
			joined.WriteString(root)
		}
		for part := range strings.SplitSeq(name.text, "/") {
			if part == "" || part == "." {
				continue
			}
			if joined.Len() > 0 && joined.Peek()[joined.Len()-1] != '/' {
				joined.Byte('/')
			}
			joined.WriteString(part)
		}
	}
	return joined.Str()
}

func defineFileTests(d *object.ModuleDef) {
	test := func(signature string, follow bool, holds func(fs.FileMode) bool) {
		d.Func(signature, func(t *thread, a []value) (value, error) { return testFile(t, a[0], follow, holds) })
	}
	anything := func(fs.FileMode) bool { return true }
	test("exists(path)", true, anything)
	test("lexists(path)", false, anything)
	test("isfile(path)", true, fs.FileMode.IsRegular)
	test("isdir(s)", true, fs.FileMode.IsDir)
	test("islink(path)", false, isLink)
	d.Func("getsize(filename)", func(t *thread, a []value) (value, error) {
		info, err := stat(t, a[0], true)
		return object.Int64(info.Size), err
	})
	for _, name := range []string{"getmtime", "getatime", "getctime"} {
		d.Func(name+"(filename)", func(t *thread, a []value) (value, error) {
			info, err := stat(t, a[0], true)
			return seconds(info), err
		})
	}
}

// testFile is false for a file that cannot be reached.
func testFile(t *thread, v value, follow bool, holds func(fs.FileMode) bool) (value, error) {
	info, err := stat(t, v, follow)
	if object.Matches(err, object.OSError) || object.Matches(err, object.ValueError) {
		return object.False, nil
	}
	return object.Bool(holds(info.Mode)), err
}
