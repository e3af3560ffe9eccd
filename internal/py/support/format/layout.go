package format

import "bytes"

// padding divides the fill that text of a length needs.
func (s *Spec) padding(length int) (before, after int) {
	missing := max(s.Width-length, 0)
	switch s.Align {
	case '<':
		return 0, missing
	case '^':
		return missing / 2, missing - missing/2
	}
	return missing, 0
}

func (s *Spec) writePadded(b *builder, text string, length int) {
	before, after := s.padding(length)
	b.Repeat(s.Fill, before)
	b.WriteString(text)
	b.Repeat(s.Fill, after)
}

func leadingDigits(text []byte) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// WriteReal lays out the ASCII text of an unsigned number, such as "1234.5e+07" or "inf", with its sign, separators and fill.
func (s *Spec) WriteReal(b *builder, negative bool, text []byte) {
	n := leadingDigits(text)
	s.writeNumber(b, negative, "", text[:n], text[n:])
}

func (s *Spec) writeNumber(b *builder, negative bool, prefix string, digits, rest []byte) {
	sign, length := s.Sign, len(prefix)+len(rest)
	if negative {
		sign = '-'
	} else if sign == '-' {
		sign = 0
	}
	if sign != 0 {
		length++
	}
	fraction := 0
	if s.FractionSeparator != 0 && bytes.HasPrefix(rest, []byte(".")) {
		fraction = leadingDigits(rest[1:])
		length += max(fraction-1, 0) / 3
	}
	count, grouped := len(digits), s.Separator != 0 && len(digits) > 0
	if grouped {
		if room := s.Width - length; s.Align == '=' && s.Fill == "0" && !s.PlainFill && room > 0 {
			count = max(count, room-(room-1)/(s.groupSize()+1)) // the zeros are grouped too
		}
		length += (count - 1) / s.groupSize()
	}
	before, after := s.padding(length + count)
	if !b.Grow(length + count) {
		return
	}
	if s.Align != '=' {
		b.Repeat(s.Fill, before)
	}
	if sign != 0 {
		b.Byte(sign)
	}
	b.WriteString(prefix)
	if s.Align == '=' {
		b.Repeat(s.Fill, before)
	}
	if grouped {
		s.writeGroups(b, count, digits)
	} else {
		b.WriteBytes(digits)
	}
	if fraction > 0 {
		b.Byte('.')
		for rest = rest[1:]; fraction > 3; fraction, rest = fraction-3, rest[3:] {
			b.WriteBytes(rest[:3])
			b.Byte(s.FractionSeparator)
		}
	}
	b.WriteBytes(rest)
	b.Repeat(s.Fill, after)
}

// writeGroups writes digits with separators, extended with zeros to count digits.
func (s *Spec) writeGroups(b *builder, count int, digits []byte) {
	size := s.groupSize()
	untilSeparator := (count-1)%size + 1
	for i := len(digits) - count; i < len(digits); i++ {
		if untilSeparator == 0 {
			b.Byte(s.Separator)
			untilSeparator = size
		}
		untilSeparator--
		if i < 0 {
			b.Byte('0')
		} else {
			b.Byte(digits[i])
		}
	}
}

func toUpper(text []byte) {
	for i, c := range text {
		if c-'a' <= 'z'-'a' {
			text[i] -= 'a' - 'A'
		}
	}
}
