package codec

import (
	_ "embed"
	"strconv"
	"strings"
)

// listedPages is written by generate.py. A line has a name, its aliases, and four digits for each of the last bytes.
//
//go:embed pages.txt
var listedPages string

type listedPage string

// DecodeByte is as for charmap.Charmap.
func (digits listedPage) DecodeByte(c byte) rune {
	start := len(digits) - 4*(256-int(c))
	if start < 0 {
		return rune(c)
	}
	r, _ := strconv.ParseUint(string(digits[start:start+4]), 16, 16) // the table is ours
	return rune(r)
}

func addListedPages(add func(c *Codec, aliases string)) {
	for line := range strings.FieldsSeq(listedPages) {
		fields := strings.Split(line, ";")
		c := pageCodec(fields[0], listedPage(fields[2]))
		// These two have some of ASCII's characters twice, and encode them as the later byte.
		c.asciiCompatible = len(fields[2]) == 4*128 && c.Name != "mac-arabic" && c.Name != "mac-farsi"
		add(c, strings.ReplaceAll(fields[1], ",", " "))
	}
}
