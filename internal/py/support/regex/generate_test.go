package regex

import (
	"math/rand/v2"
	"strings"
)

// generator makes random cases over a small alphabet, so that many of them match.
type generator struct{ *rand.Rand }

func (g generator) pick(choices string) string {
	list := strings.Split(choices, " ")
	return strings.ReplaceAll(list[g.IntN(len(list))], "␣", " ")
}

func (g generator) several(limit int, choices string) string {
	var out strings.Builder
	for range g.IntN(limit + 1) {
		out.WriteString(g.pick(choices))
	}
	return out.String()
}

func (g generator) pattern(depth int) string {
	var out strings.Builder
	for range 1 + g.IntN(3) {
		switch n := g.IntN(20); {
		case n < 2:
			out.WriteString(g.pick(`^ $ \b \B \A \Z \z`))
			continue
		case n < 4 && depth < 3:
			out.WriteString("|")
			continue
		case n < 10 && depth > 0:
			out.WriteString(g.pick(`( ( ( ( (?: (?: (?> (?= (?! (?i: (?-i: (?s: (?m:`) + g.pattern(depth-1) + ")")
		case n == 10 && depth > 0:
			out.WriteString(g.pick(`(?<= (?<!`) + g.several(2, `a b . \w é (a) \b (?:ab|b.)`) + ")")
		case n == 11 && strings.Contains(out.String(), "("):
			out.WriteString(g.pick(`\1 \1 \2 (?(1)a|b) (?(1)b) (?(2)|a)`))
		default:
			out.WriteString(g.pick(`a a a b b c ab A é ſ k 1 ␣ \n . . \w \W \d \s \S [ab] [^a] [^\W\d] [a-zé] [\s\S] [^\n] 😀 ()`))
		}
		if g.IntN(5) < 2 {
			out.WriteString(g.pick(`* * + + ? ? {2} {0} {1,2} {,2} {2,}`) + g.pick(`   ? ? +`))
		}
	}
	return out.String()
}

func (g generator) next() testCase {
	c := testCase{Bytes: g.IntN(6) == 0, Subject: g.several(9, "a a a b b ab c A 1 ␣ \n")}
	if g.IntN(3) == 0 {
		c.Subject = g.several(9, "a a b b c É é ſ S \u212a ٣ 😀 ␣ \u00a0 \x1c \n")
	}
	for _, flag := range []Flags{IgnoreCase, Multiline, DotAll, ASCII, Verbose} {
		if g.IntN(7) == 0 {
			c.Flags |= flag
		}
	}
	if g.IntN(5) == 0 {
		c.Pos = g.IntN(len([]rune(c.Subject)) + 1)
	}
	switch g.IntN(8) {
	case 0:
		c.Pattern = g.several(7, `( ( ) ) (? (? (?P< (?P= (?P<n> (?( (?# (?<= (?< > n 1 0 8 7 i x a u L - - : [ [ ] ] ^ { } , * + ? | `+
			`\ \ \1 \x \u \U \N{ 0041 é ' # ␣ && \d 4294967295 `+"\n")
	case 1:
		c.Pattern = g.pick(`( [ [ [^ (?`) + g.several(5, `a z - - ] [ \d \b \x41 \101 \8 \A é ~~ || i s : ) \`) + g.pick(`] )`)
	case 2:
		c.Pattern = `(?P<n>a)|(b)`
		c.Template = g.several(5, `\ \ \g< \g<n> \g > n x 0 1 2 4 7 9 é - b`)
	default:
		c.Pattern = g.pattern(3)
	}
	return c
}
