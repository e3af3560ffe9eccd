package ipaddress

import (
	"net/netip"

	"github.com/sandboa/sandboa/internal/py/object"
)

const longestDotted = len("255.255.255.255")

// readDotted returns the number of an IPv4 address, or None if the argument is not exactly a str that spells one.
func readDotted(_ *object.Thread, a []object.Value) (object.Value, error) {
	text, ok := a[0].Object().(*object.Str)
	if !ok || len(text.String()) > longestDotted {
		return object.None, nil
	}
	address, err := netip.ParseAddr(text.String())
	if err != nil || !address.Is4() {
		return object.None, nil
	}
	b := address.As4()
	return object.Int64(int64(b[0])<<24 | int64(b[1])<<16 | int64(b[2])<<8 | int64(b[3])), nil
}

func writeDotted(t *object.Thread, a []object.Value) (object.Value, error) {
	n, err := t.ToInt(a[0])
	var room [longestDotted]byte
	text := netip.AddrFrom4([4]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}).AppendTo(room[:0])
	return object.Ref(t.StrOfBytes(text)), err
}
