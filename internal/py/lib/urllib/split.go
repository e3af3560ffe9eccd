package urllib

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	nameDecode = object.StaticStr("decode")
	nameEncode = object.StaticStr("encode")
	asciiName  = object.Ref(object.StaticStr("ascii"))
)

// form is whether a call was given str or bytes, and so which it returns.
type form bool

const asStr, asBytes form = false, true

// of returns a copy of text in this form.
func (f form) of(t *thread, text string) value {
	if f == asBytes {
		return t.NewBytes(strings.Clone(text))
	}
	return object.Ref(t.CopyStr(text))
}

func (f form) finish(out *object.Builder) (value, error) {
	if f == asBytes {
		return out.Bytes()
	}
	return out.Str()
}

// record returns texts as an instance of the named tuple for this form.
func (f form) record(t *thread, textClass, bytesClass value, texts ...string) (value, error) {
	var room [6]value
	items := room[:len(texts)]
	for i, text := range texts {
		items[i] = f.of(t, text)
	}
	if f == asBytes {
		textClass = bytesClass
	}
	class, ok := textClass.Object().(*object.Type)
	if !ok || !class.IsClass() || class.Native != object.TupleType {
		return value{}, object.TypeErrorf("the class of a result must be a named tuple")
	}
	return t.NewDerived(class, t.NewTuple(items...)), nil
}

// readTexts fills texts from arguments that are all str, or else all ASCII bytes. Any false value is empty.
func readTexts(t *thread, texts []string, arguments ...value) (form, error) {
	f := form(!arguments[0].IsInstance(object.StrType))
	for i, v := range arguments {
		s, isStr := object.As[*object.Str](v)
		if !isStr || f == asBytes {
			given, err := t.Truth(v)
			switch {
			case err != nil:
				return f, err
			case !given:
				continue
			case isStr || f == asStr:
				return f, object.TypeErrorf("Cannot mix str and non-str arguments")
			}
			if v, err = t.CallMethod(v, nameDecode, asciiName); err != nil {
				return f, err
			}
			if s, isStr = object.As[*object.Str](v); !isStr {
				return f, object.WrongArgument("a decoded URL", "str", v)
			}
			t.Keep(v)
		}
		texts[i] = s.String()
		if err := t.Spend(len(texts[i]) / 8); err != nil {
			return f, err
		}
	}
	return f, nil
}

// optional is a part of a URL that may be missing, which differs from being empty.
type optional struct {
	text    string
	present bool
}

func unlessEmpty(text string) optional { return optional{text, text != ""} }

// url is scheme://netloc/path?query#fragment.
type url struct {
	scheme, path            string
	netloc, query, fragment optional
}

func isBlank(r rune) bool  { return r <= ' ' }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }

var lineBreakRemover = strings.NewReplacer("\t", "", "\r", "", "\n", "")

// withoutBreaks removes tabs and line ends, as browsers do.
func withoutBreaks(t *thread, text string) (string, error) {
	for i := range len(text) {
		if c := text[i]; c <= '\r' && (c == '\t' || c == '\n' || c == '\r') {
			if err := t.Reserve(2 * len(text)); err != nil {
				return "", err
			}
			return lineBreakRemover.Replace(text), nil
		}
	}
	return text, nil
}

func cutScheme(text string) (scheme, rest string) {
	for i := range len(text) {
		switch c := text[i]; {
		case isLetter(c), i > 0 && (isDigit(c) || c == '+' || c == '-' || c == '.'):
		case i > 0 && c == ':':
			return strings.ToLower(text[:i]), text[i+1:]
		default:
			return "", text
		}
	}
	return "", text
}

func parseURL(t *thread, text string, allowFragments bool) (u url, err error) {
	if text, err = withoutBreaks(t, strings.TrimLeftFunc(text, isBlank)); err != nil {
		return u, err
	}
	u.scheme, text = cutScheme(text)
	if rest, ok := strings.CutPrefix(text, "//"); ok {
		end, unusual := 0, false
		for ; end < len(rest) && rest[end] != '/' && rest[end] != '?' && rest[end] != '#'; end++ {
			unusual = unusual || rest[end] == '[' || rest[end] == ']' || rest[end] >= 0x80
		}
		u.netloc, text = optional{rest[:end], true}, rest[end:]
		if unusual {
			err = checkNetloc(t, u.netloc.text)
		}
	}
	if allowFragments {
		text, u.fragment.text, u.fragment.present = strings.Cut(text, "#")
	}
	u.path, u.query.text, u.query.present = strings.Cut(text, "?")
	return u, err
}

// checkNetloc leaves IPv6 addresses and look-alike characters to Python, which has the modules for them.
func checkNetloc(t *thread, netloc string) error {
	check, err := t.ImportFrom("urllib.parse", "_check_netloc")
	if err == nil {
		_, err = t.Call(check, asStr.of(t, netloc))
	}
	return err
}

func (u *url) format(t *thread, f form) (value, error) {
	out := t.NewBuilder()
	if u.scheme != "" {
		out.WriteString(u.scheme)
		out.Byte(':')
	}
	if u.netloc.present || strings.HasPrefix(u.path, "//") {
		out.WriteString("//")
		out.WriteString(u.netloc.text)
		if u.path != "" && u.path[0] != '/' {
			out.Byte('/')
		}
	}
	out.WriteString(u.path)
	if u.query.present {
		out.Byte('?')
		out.WriteString(u.query.text)
	}
	if u.fragment.present {
		out.Byte('#')
		out.WriteString(u.fragment.text)
	}
	return f.finish(&out)
}

func isListed(t *thread, schemes value, scheme string) (bool, error) {
	return t.Contains(schemes, asStr.of(t, scheme))
}

// split is urlparse, or urlsplit if uses_params is None.
func split(t *thread, a []value) (value, error) {
	usesParams, textClass, bytesClass := a[3], a[4], a[5]
	var texts [2]string
	f, err := readTexts(t, texts[:], a[0], a[1])
	if err != nil {
		return value{}, err
	}
	allowFragments, err := t.Truth(a[2])
	if err != nil {
		return value{}, err
	}
	u, err := parseURL(t, texts[0], allowFragments)
	if err == nil && u.scheme == "" {
		u.scheme, err = withoutBreaks(t, strings.TrimFunc(texts[1], isBlank))
	}
	if err != nil {
		return value{}, err
	}
	if usesParams.IsNone() {
		return f.record(t, textClass, bytesClass, u.scheme, u.netloc.text, u.path, u.query.text, u.fragment.text)
	}
	params, last := "", strings.LastIndexByte(u.path, '/')+1
	if name, after, found := strings.Cut(u.path[last:], ";"); found {
		listed, err := isListed(t, usesParams, u.scheme)
		if err != nil {
			return value{}, err
		}
		if listed {
			u.path, params = u.path[:last+len(name)], after
		}
	}
	return f.record(t, textClass, bytesClass, u.scheme, u.netloc.text, u.path, params, u.query.text, u.fragment.text)
}

// unsplit is urlunparse, or urlunsplit without has_params.
func unsplit(t *thread, a []value) (value, error) {
	components, hasParams, usesNetloc := a[0], a[1].Is(object.True), a[2]
	var (
		given [6]value
		texts [6]string
	)
	count := 5
	if hasParams {
		count = 6
	}
	if err := t.Unpack(components, given[:count]); err != nil {
		return value{}, err
	}
	f, err := readTexts(t, texts[:], given[:count]...)
	if err != nil {
		return value{}, err
	}
	u := url{scheme: texts[0], netloc: unlessEmpty(texts[1]), path: texts[2], query: unlessEmpty(texts[count-2]), fragment: unlessEmpty(texts[count-1])}
	if !u.netloc.present && u.scheme != "" && (u.path == "" || u.path[0] == '/') {
		if u.netloc.present, err = isListed(t, usesNetloc, u.scheme); err != nil {
			return value{}, err
		}
	}
	if params := texts[3]; hasParams && params != "" {
		if err := t.Reserve(len(u.path) + len(params)); err != nil {
			return value{}, err
		}
		u.path += ";" + params
	}
	return u.format(t, f)
}

func defragment(t *thread, a []value) (value, error) {
	textClass, bytesClass := a[1], a[2]
	var texts [1]string
	f, err := readTexts(t, texts[:], a[0])
	if err != nil {
		return value{}, err
	}
	if !strings.Contains(texts[0], "#") {
		return f.record(t, textClass, bytesClass, texts[0], "")
	}
	u, err := parseURL(t, texts[0], true)
	if err != nil {
		return value{}, err
	}
	u.fragment.present = false
	rest, err := u.format(t, asStr)
	if err != nil {
		return value{}, err
	}
	return f.record(t, textClass, bytesClass, object.Self[*object.Str](rest).String(), u.fragment.text)
}

func join(t *thread, a []value) (value, error) {
	usesRelative, usesNetloc := a[3], a[4]
	var texts [2]string
	f, err := readTexts(t, texts[:], a[0], a[1])
	if err != nil {
		return value{}, err
	}
	allowFragments, err := t.Truth(a[2])
	if err != nil {
		return value{}, err
	}
	base, err := parseURL(t, texts[0], allowFragments)
	if err != nil {
		return value{}, err
	}
	link, err := parseURL(t, texts[1], allowFragments)
	if err != nil {
		return value{}, err
	}
	relative, hasNetloc := link.scheme == "" || link.scheme == base.scheme, true
	if relative && base.scheme != "" {
		if relative, err = isListed(t, usesRelative, base.scheme); err == nil {
			hasNetloc, err = isListed(t, usesNetloc, base.scheme)
		}
	}
	if err != nil || !relative {
		return f.of(t, texts[1]), err
	}
	link.scheme = base.scheme
	if hasNetloc {
		if link.netloc.text != "" {
			return link.format(t, f)
		}
		link.netloc = base.netloc
	}
	if link.path != "" {
		if link.path, err = resolvePath(t, base.path, link.path); err != nil {
			return value{}, err
		}
		return link.format(t, f)
	}
	link.path = base.path
	if !link.query.present {
		link.query = base.query
		if !link.fragment.present {
			link.fragment = base.fragment
		}
	}
	return link.format(t, f)
}

// resolvePath returns the path that a reference means at a base path, without dot segments.
func resolvePath(t *thread, base, path string) (string, error) {
	if err := t.Reserve(3 * (len(base) + len(path))); err != nil {
		return "", err
	}
	isRelative := path[0] != '/'
	if isRelative && base == "" {
		path = "/" + path
	} else if isRelative {
		path = base[:strings.LastIndexByte(base, '/')+1] + path
	}
	// Each segment that is kept has a slash after it.
	kept := make([]byte, 0, len(path)+1)
	for first, more := true, true; more; first = false {
		var segment string
		segment, path, more = strings.Cut(path, "/")
		if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
			for len(kept) > 0 && kept[len(kept)-1] != '/' {
				kept = kept[:len(kept)-1]
			}
		}
		switch {
		case segment == "." || segment == "..":
		case !more:
			kept = append(kept, segment...)
		case segment != "" || first || !isRelative:
			kept = append(append(kept, segment...), '/')
		}
		if err := t.Tick(); err != nil {
			return "", err
		}
	}
	if len(kept) == 0 {
		return "/", nil
	}
	return string(kept), nil
}
