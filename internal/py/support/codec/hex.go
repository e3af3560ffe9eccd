package codec

import "github.com/sandboa/sandboa/internal/py/object"

const lowerDigits = "0123456789abcdef"

// Hex is bytes.hex. separator may be absent. Groups count from the right, or from the left if groupSize is negative.
func Hex(t *object.Thread, data string, separator, groupSize object.Value) (string, error) {
	group, err := t.ToInt(groupSize)
	if err != nil {
		return "", err
	}
	var sep byte
	if separator.Absent() {
		group = 0
	} else if sep, err = hexSeparator(t, separator); err != nil {
		return "", err
	}
	group = max(min(group, len(data)), -len(data))
	untilSeparator := -group
	if group > 0 {
		untilSeparator = (len(data)-1)%group + 1
	}
	b := t.NewBuilder()
	if !b.Grow(2 * len(data)) {
		return b.Text()
	}
	if group == 0 {
		b.Truncate(2 * len(data))
		for i, out := 0, b.Peek(); i < len(data); i++ {
			out[2*i], out[2*i+1] = lowerDigits[data[i]>>4], lowerDigits[data[i]&0xF]
		}
		return b.Text()
	}
	for i := range len(data) {
		if untilSeparator == 0 {
			b.Byte(sep)
			untilSeparator = max(group, -group)
		}
		untilSeparator--
		b.Byte(lowerDigits[data[i]>>4])
		b.Byte(lowerDigits[data[i]&0xF])
	}
	return b.Text()
}

func hexSeparator(t *object.Thread, separator object.Value) (byte, error) {
	length, err := t.Len(separator)
	if err != nil {
		return 0, err
	}
	text, isText := separator.Base().Object().(interface{ String() string })
	switch {
	case length != 1:
		return 0, object.ValueErrorf("sep must be length 1.")
	case !isText || text.String() == "":
		return 0, object.TypeErrorf("sep must be str or bytes.")
	case text.String()[0] >= 0x80:
		return 0, object.ValueErrorf("sep must be ASCII.")
	}
	return text.String()[0], nil
}
