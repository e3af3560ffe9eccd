package syntax

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isIntLiteral(e Expr) bool {
	if constant, ok := e.(*Constant); ok {
		switch constant.Value.(type) {
		case int64, *big.Int:
			return true
		}
	}
	return false
}

// constantText writes the value of a Constant as a literal.
func constantText(value any) string {
	switch value := value.(type) {
	case bool:
		if value {
			return "True"
		}
		return "False"
	case int64:
		return strconv.FormatInt(value, 10)
	case *big.Int:
		if value.BitLen() > 4*maxDecimalDigits {
			return "0x" + value.Text(16)
		}
		return value.String()
	case float64:
		text := floatText(value)
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	case complex128:
		return floatText(imag(value)) + "j"
	case string:
		return quote(value, false)
	case Bytes:
		return "b" + quote(string(value), true)
	case Ellipsis:
		return "..."
	}
	return "None"
}

func floatText(f float64) string {
	switch {
	case math.IsInf(f, 0):
		return "1e309"
	case f != 0 && (f < 1e-4 || f >= 1e16):
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// quote is Python's repr of a str, or of bytes without the prefix.
func quote(s string, isBytes bool) string {
	mark := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		mark = '"'
	}
	return string(mark) + escape(s, mark, isBytes) + string(mark)
}

// escape returns s as it is written between two of mark.
func escape(s string, mark rune, isBytes bool) string {
	var out []byte
	for s != "" {
		r, size := rune(s[0]), 1
		if !isBytes {
			r, size = decodeRune(s)
		}
		s = s[size:]
		switch control := strings.IndexRune("\n\r\t", r); {
		case r == mark || r == '\\':
			out = append(out, '\\', byte(r))
		case control >= 0:
			out = append(out, '\\', "nrt"[control])
		case unicode.IsPrint(r) && (!isBytes || r < utf8.RuneSelf):
			out = utf8.AppendRune(out, r)
		case r <= 0xFF:
			out = fmt.Appendf(out, `\x%02x`, r)
		case r <= 0xFFFF:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(out)
}

// decodeRune is utf8.DecodeRuneInString that accepts surrogates.
func decodeRune(s string) (r rune, size int) {
	if len(s) >= 3 && s[0] == 0xED {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s)
}
