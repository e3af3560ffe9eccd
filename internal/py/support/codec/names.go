package codec

import (
	"strings"
	"sync"

	"golang.org/x/text/encoding/charmap"

	"github.com/sandboa/sandboa/internal/py/object"
)

// UTF8 is the default codec.
var UTF8 = &Codec{Name: "utf-8", label: "utf-8", unit: 1, asciiCompatible: true, encode: encodeUTF8, decode: decodeUTF8}

// Find returns the native codec with a name or alias, or nil.
func Find(name string) *Codec {
	if name == "utf-8" {
		return UTF8
	}
	if len(name) > 64 {
		return nil
	}
	return byName()[normalize(name)]
}

// Lookup is Find with a LookupError.
func Lookup(name string) (*Codec, error) {
	if c := Find(name); c != nil {
		return c, nil
	}
	normal := normalize(name)
	for prefix := range strings.FieldsSeq(missing) {
		if strings.HasPrefix(normal, prefix) {
			return nil, object.Errorf(object.LookupError,
				"encoding %s is not supported here; use UTF-8, UTF-16, UTF-32, an ISO 8859 part or a Windows code page", name)
		}
	}
	return nil, object.Errorf(object.LookupError, "unknown encoding: %s", name)
}

// missing starts the names of encodings that CPython has and we do not.
const missing = "eucjis iso2022jp2004 iso2022jp3 johab shiftjis2004 shiftjisx sjis2004 sjisx"

// normalize keeps only letters and digits, in lower case.
func normalize(name string) string {
	if len(name) > 256 {
		return "" // no encoding's, and not worth a copy
	}
	return strings.Map(func(r rune) rune {
		switch {
		case 'A' <= r && r <= 'Z':
			return r | 0x20
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9', r >= 0x80:
			return r
		}
		return -1
	}, name)
}

var byName = sync.OnceValue(func() map[string]*Codec {
	all := map[string]*Codec{}
	add := func(c *Codec, aliases string) {
		all[normalize(c.Name)] = c
		for alias := range strings.FieldsSeq(aliases) {
			all[alias] = c
		}
	}
	add(UTF8, "utf u8 cp65001")
	add(&Codec{Name: "utf-8-sig", label: "utf-8", unit: 1, marked: true, encode: encodeUTF8, decode: decodeUTF8}, "")
	for _, c := range [...]Codec{{Name: "utf-16", unit: 2, decode: decodeUTF16}, {Name: "utf-32", unit: 4, decode: decodeUTF32}} {
		for _, order := range [...]string{"-le", "-be", ""} {
			variant := c
			variant.Name += order
			variant.label, variant.encode, variant.marked, variant.bigEndian = variant.Name, encodeWide, order == "", order == "-be"
			add(&variant, "")
		}
		all["u"+c.Name[len("utf-"):]] = all[normalize(c.Name)]
	}
	add(rangeCodec("ascii", "ascii", 0x80), "usascii us 646 ansix341968 cp367 iso646us")
	add(rangeCodec("iso8859-1", "latin-1", 0x100), "latin1 latin l1 8859 iso8859 cp819")
	add(&Codec{Name: "unicode-escape", label: "unicodeescape", encode: encodeEscapes, decode: decodeEscapes}, "")
	add(&Codec{Name: "raw-unicode-escape", label: "rawunicodeescape", encode: encodeRawEscapes, decode: decodeRawEscapes}, "")
	for _, page := range []struct {
		name    string
		table   *charmap.Charmap
		aliases string
	}{
		{"iso8859-2", charmap.ISO8859_2, "latin2 l2"}, {"iso8859-3", charmap.ISO8859_3, "latin3 l3"},
		{"iso8859-4", charmap.ISO8859_4, "latin4 l4"}, {"iso8859-5", charmap.ISO8859_5, "cyrillic"},
		{"iso8859-6", charmap.ISO8859_6, "arabic"}, {"iso8859-7", charmap.ISO8859_7, "greek"},
		{"iso8859-8", charmap.ISO8859_8, "hebrew"}, {"iso8859-9", charmap.ISO8859_9, "latin5 l5"},
		{"iso8859-10", charmap.ISO8859_10, "latin6 l6"}, {"iso8859-13", charmap.ISO8859_13, "latin7 l7"},
		{"iso8859-14", charmap.ISO8859_14, "latin8 l8"}, {"iso8859-15", charmap.ISO8859_15, "latin9 l9"},
		{"iso8859-16", charmap.ISO8859_16, "latin10 l10"},
		{"cp1250", charmap.Windows1250, ""}, {"cp1251", charmap.Windows1251, ""}, {"cp1252", charmap.Windows1252, ""},
		{"cp1253", charmap.Windows1253, ""}, {"cp1254", charmap.Windows1254, ""}, {"cp1255", charmap.Windows1255, ""},
		{"cp1256", charmap.Windows1256, ""}, {"cp1257", charmap.Windows1257, ""}, {"cp1258", charmap.Windows1258, ""},
		{"cp874", charmap.Windows874, "windows874"}, {"cp437", charmap.CodePage437, ""}, {"cp850", charmap.CodePage850, ""},
		{"cp852", charmap.CodePage852, ""}, {"cp855", charmap.CodePage855, ""}, {"cp858", charmap.CodePage858, ""},
		{"cp860", charmap.CodePage860, ""}, {"cp862", charmap.CodePage862, ""}, {"cp863", charmap.CodePage863, ""},
		{"cp865", charmap.CodePage865, ""}, {"cp866", charmap.CodePage866, ""},
		{"cp037", charmap.CodePage037, ""}, {"cp1140", charmap.CodePage1140, ""},
		{"mac-roman", charmap.Macintosh, "macintosh"}, {"mac-cyrillic", charmap.MacintoshCyrillic, ""},
		{"koi8-r", charmap.KOI8R, ""}, {"koi8-u", charmap.KOI8U, ""},
	} {
		if number, ok := strings.CutPrefix(page.name, "cp"); ok && strings.HasPrefix(number, "125") {
			page.aliases += " windows" + number + " " + number
		} else if ok {
			page.aliases += " ibm" + number + " " + number
		}
		add(pageCodec(page.name, page.table), page.aliases)
	}
	addListedPages(add)
	addCJK(add)
	return all
})
