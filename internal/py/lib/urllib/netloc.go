package urllib

import (
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	nameNetloc = object.StaticStr("netloc")
	nameLower  = object.StaticStr("lower")
)

// netloc is login@place, where login is user:password and place is host:port.
type netloc struct {
	form  form
	login optional
	place string
}

// netlocPart makes the getter of a property of a result.
func netlocPart(part func(*thread, netloc) (value, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		v, err := t.GetAttr(a[0], nameNetloc)
		if err != nil {
			return value{}, err
		}
		var n netloc
		if n.form, n.place, err = contentOf(t, v); err != nil {
			return value{}, err
		}
		if at := strings.LastIndexByte(n.place, '@'); at >= 0 {
			n.login, n.place = optional{n.place[:at], true}, n.place[at+1:]
		}
		return part(t, n)
	}
}

// contentOf returns the text of a str or the content of a bytes-like object, and pays for a pass over it.
func contentOf(t *thread, v value) (form, string, error) {
	if s, ok := object.As[*object.Str](v); ok {
		return asStr, s.String(), t.Spend(len(s.String()) / 8)
	}
	data, err := t.BytesOf(v)
	if err == nil {
		err = t.Spend(len(data) / 8)
	}
	return asBytes, data, err
}

func username(t *thread, n netloc) (value, error) {
	if !n.login.present {
		return object.None, nil
	}
	user, _, _ := strings.Cut(n.login.text, ":")
	return n.form.of(t, user), nil
}

func password(t *thread, n netloc) (value, error) {
	if _, secret, found := strings.Cut(n.login.text, ":"); found {
		return n.form.of(t, secret), nil
	}
	return object.None, nil
}

func (n netloc) hostAndPort() (host, digits string) {
	if _, inside, found := strings.Cut(n.place, "["); found {
		host, inside, _ = strings.Cut(inside, "]")
		_, digits, _ = strings.Cut(inside, ":")
		return host, digits
	}
	host, digits, _ = strings.Cut(n.place, ":")
	return host, digits
}

// hostname is in lower case, but for the zone of an IPv6 address.
func hostname(t *thread, n netloc) (value, error) {
	host, _ := n.hostAndPort()
	if host == "" {
		return object.None, nil
	}
	name, _, _ := strings.Cut(host, "%")
	zone := host[len(name):]
	if object.IsASCII(name) {
		return n.form.of(t, strings.ToLower(name)+zone), nil
	}
	lowered, err := t.CallMethod(n.form.of(t, name), nameLower)
	if err == nil {
		_, name, err = contentOf(t, lowered)
	}
	return n.form.of(t, name+zone), err
}

func port(t *thread, n netloc) (value, error) {
	_, digits := n.hostAndPort()
	if digits == "" {
		return object.None, nil
	}
	number := 0
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			return value{}, refuse(t, "Port could not be cast to integer value as ", n.form.of(t, digits))
		}
		number = min(number*10+int(digits[i]-'0'), math.MaxUint16+1)
	}
	if number > math.MaxUint16 {
		return value{}, object.ValueErrorf("Port out of range 0-65535")
	}
	return object.Int(number), nil
}

// refuse returns a ValueError whose message ends in the repr of v.
func refuse(t *thread, message string, v value) error {
	out := t.NewBuilder()
	out.WriteString(message)
	out.Repr(v)
	text, err := out.Str()
	if err != nil {
		return err
	}
	return object.NewException(object.ValueError, text)
}
