package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/runenames"
)

const (
	ideographPrefix         = "CJK UNIFIED IDEOGRAPH-"
	firstHangul, lastHangul = 0xAC00, 0xD7A3
	maxRuneNameLength       = 128
)

// LookupRune returns the character with a Unicode name or common alias, in any
// letter case. The first call builds an index, which takes some milliseconds.
func LookupRune(name string) (rune, bool) {
	if len(name) > maxRuneNameLength || !isASCII(name) {
		return 0, false
	}
	name = strings.ToUpper(name)
	if digits, ok := strings.CutPrefix(name, ideographPrefix); ok {
		code, err := strconv.ParseInt(digits, 16, 32)
		return rune(code), err == nil && RuneName(rune(code)) == name
	}
	r, ok := runesByName()[name]
	return r, ok
}

// RuneName returns the Unicode name of a character, or "" if it has none.
func RuneName(r rune) string {
	if firstHangul <= r && r <= lastHangul {
		return hangulName(int(r - firstHangul))
	}
	switch name := runenames.Name(r); {
	case strings.HasPrefix(name, "<CJK Ideograph"):
		return fmt.Sprintf("%s%04X", ideographPrefix, r)
	case strings.HasPrefix(name, "<"):
		return ""
	default:
		return name
	}
}

func hangulName(index int) string {
	leads := [...]string{"G", "GG", "N", "D", "DD", "R", "M", "B", "BB", "S", "SS", "", "J", "JJ", "C", "K", "T", "P", "H"}
	vowels := [...]string{"A", "AE", "YA", "YAE", "EO", "E", "YEO", "YE", "O", "WA", "WAE", "OE", "YO", "U", "WEO", "WE", "WI", "YU", "EU", "YI", "I"}
	tails := [...]string{
		"", "G", "GG", "GS", "N", "NJ", "NH", "D", "L", "LG", "LM", "LB", "LS", "LT",
		"LP", "LH", "M", "B", "BS", "S", "SS", "NG", "J", "C", "K", "T", "P", "H",
	}
	return "HANGUL SYLLABLE " + leads[index/len(tails)/len(vowels)] + vowels[index/len(tails)%len(vowels)] + tails[index%len(tails)]
}

var runesByName = sync.OnceValue(func() map[string]rune {
	index := make(map[string]rune, 48000)
	// Elsewhere there are only unified ideographs and unnamed code points.
	for _, block := range [...][2]rune{{0, 0x33FF}, {0x4DC0, 0x4DFF}, {0xA000, lastHangul + 0x5C}, {0xF900, 0x1FFFF}, {0x2F800, 0x2FA1F}, {0xE0000, 0xE01EF}} {
		for r := block[0]; r <= block[1]; r++ {
			if name := RuneName(r); name != "" {
				index[name] = r
			}
		}
	}
	for _, alias := range runeAliases {
		for name := range strings.SplitSeq(alias.names, ",") {
			index[name] = alias.r
		}
	}
	return index
})

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}

// runeAliases are Unicode's formal aliases for the ASCII controls and common invisible characters.
var runeAliases = [...]struct {
	r     rune
	names string
}{
	{0x00, "NULL,NUL"}, {0x01, "START OF HEADING,SOH"}, {0x02, "START OF TEXT,STX"}, {0x03, "END OF TEXT,ETX"},
	{0x04, "END OF TRANSMISSION,EOT"}, {0x05, "ENQUIRY,ENQ"}, {0x06, "ACKNOWLEDGE,ACK"}, {0x07, "ALERT,BEL"},
	{0x08, "BACKSPACE,BS"}, {0x09, "CHARACTER TABULATION,HORIZONTAL TABULATION,HT,TAB"},
	{0x0A, "LINE FEED,NEW LINE,END OF LINE,LF,NL,EOL"}, {0x0B, "LINE TABULATION,VERTICAL TABULATION,VT"},
	{0x0C, "FORM FEED,FF"}, {0x0D, "CARRIAGE RETURN,CR"}, {0x0E, "SHIFT OUT,SO"}, {0x0F, "SHIFT IN,SI"},
	{0x10, "DATA LINK ESCAPE,DLE"}, {0x11, "DEVICE CONTROL ONE,DC1"}, {0x12, "DEVICE CONTROL TWO,DC2"},
	{0x13, "DEVICE CONTROL THREE,DC3"}, {0x14, "DEVICE CONTROL FOUR,DC4"}, {0x15, "NEGATIVE ACKNOWLEDGE,NAK"},
	{0x16, "SYNCHRONOUS IDLE,SYN"}, {0x17, "END OF TRANSMISSION BLOCK,ETB"}, {0x18, "CANCEL,CAN"},
	{0x19, "END OF MEDIUM,EOM"}, {0x1A, "SUBSTITUTE,SUB"}, {0x1B, "ESCAPE,ESC"}, {0x1C, "FILE SEPARATOR,FS"},
	{0x1D, "GROUP SEPARATOR,GS"}, {0x1E, "RECORD SEPARATOR,RS"}, {0x1F, "UNIT SEPARATOR,US"}, {0x20, "SP"},
	{0x7F, "DELETE,DEL"}, {0x85, "NEXT LINE,NEL"}, {0xA0, "NBSP"}, {0xAD, "SHY"},
	{0x200B, "ZWSP"}, {0x200C, "ZWNJ"}, {0x200D, "ZWJ"}, {0x200E, "LRM"}, {0x200F, "RLM"}, {0x202F, "NNBSP"},
	{0x2060, "WJ"}, {0xFE0E, "VS15"}, {0xFE0F, "VS16"}, {0xFEFF, "BYTE ORDER MARK,BOM,ZWNBSP"},
}
