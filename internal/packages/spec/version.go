// Package spec reads Python's versions (PEP 440), and its requirements with their markers (PEP 508).
package spec

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Version is a package's version.
type Version struct {
	text    string
	epoch   int64
	release []int64
	// Each of these is absent where the version has no such part. phase counts a, b and rc from 0.
	phase, pre, post, dev int64
	local                 []string
}

const absent = -1

var versionSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^v?(?:(\d+)!)?(\d+(?:\.\d+)*)` +
		`(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?` +
		`(?:-(\d+)|[-_.]?(post|rev|r)[-_.]?(\d*))?` +
		`(?:[-_.]?(dev)[-_.]?(\d*))?` +
		`(?:\+([a-z0-9]+(?:[-_.][a-z0-9]+)*))?$`)
})

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == '.' }

// ParseVersion reads a version in any of the spellings that pip takes.
func ParseVersion(text string) (Version, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	m := versionSyntax().FindStringSubmatch(text)
	if m == nil || len(text) > 100 {
		return Version{}, fmt.Errorf("%.100q is not a version", text)
	}
	epoch, release, phase, pre, barePost, postWord, post, devWord, dev, local := m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8], m[9], m[10]
	v := Version{text: text, epoch: number(epoch), phase: absent, pre: absent, post: absent, dev: absent, local: strings.FieldsFunc(local, isSeparator)}
	for part := range strings.SplitSeq(release, ".") {
		v.release = append(v.release, number(part))
	}
	if phase != "" {
		v.phase, v.pre = 2, number(pre)
		if i := strings.IndexByte("ab", phase[0]); i >= 0 {
			v.phase = int64(i)
		}
	}
	if barePost != "" || postWord != "" {
		v.post = number(barePost + post)
	}
	if devWord != "" {
		v.dev = number(dev)
	}
	return v, nil
}

// number gives 0 for no digits, and the largest number for too many.
func number(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

// String returns the version as it was written, in lower case.
func (v Version) String() string { return v.text }

// IsPrerelease reports an alpha, a beta, a release candidate or a development release.
func (v Version) IsPrerelease() bool { return v.phase != absent || v.dev != absent }

// Compare returns -1, 0 or 1 as v is older than w, the same, or newer.
func (v Version) Compare(w Version) int {
	return cmp.Or(v.comparePublic(w), slices.CompareFunc(v.local, w.local, compareLocal))
}

func (v Version) comparePublic(w Version) int {
	return cmp.Or(v.compareRelease(w, max(len(v.release), len(w.release))), slices.Compare(v.suffixRank(), w.suffixRank()))
}

// compareRelease compares the epochs and the first n numbers.
func (v Version) compareRelease(w Version, n int) int {
	padded := func(release []int64) []int64 { return append(slices.Clone(release), make([]int64, n)...)[:n] }
	return cmp.Or(cmp.Compare(v.epoch, w.epoch), slices.Compare(padded(v.release), padded(w.release)))
}

// suffixRank orders 1.dev1, 1a1.dev1, 1a1, 1a1.post1, 1, 1.post1.dev1, 1.post1.
func (v Version) suffixRank() []int64 {
	phase, dev := v.phase, v.dev
	if phase == absent && (v.post != absent || dev == absent) {
		phase = math.MaxInt64
	}
	if dev == absent {
		dev = math.MaxInt64
	}
	return []int64{phase, v.pre, v.post, dev}
}

// compareLocal puts numbers after words.
func compareLocal(a, b string) int {
	rank := func(part string) int64 {
		if strings.Trim(part, "0123456789") != "" {
			return absent
		}
		return number(part)
	}
	if rank(a) == absent && rank(b) == absent {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(rank(a), rank(b))
}

// Range is the versions that pass all of some comparisons, such as >=1.2,<2. The empty one has every version.
type Range []comparison

type comparison struct {
	operator string
	version  Version
	wildcard bool
}

// operators has each before any that it starts with.
var operators = []string{"===", "==", "~=", "!=", "<=", ">=", "<", ">"}

func cutOperator(text string) (operator, rest string) {
	for _, operator := range operators {
		if rest, ok := strings.CutPrefix(text, operator); ok {
			return operator, rest
		}
	}
	return "", text
}

// ParseRange reads comparisons with commas between them.
func ParseRange(text string) (r Range, err error) {
	for part := range strings.SplitSeq(text, ",") {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		var c comparison
		var version string
		c.operator, version = cutOperator(part)
		version, c.wildcard = strings.CutSuffix(version, ".*")
		c.version, err = ParseVersion(version)
		if err != nil || c.operator == "" || c.operator == "~=" && len(c.version.release) < 2 {
			return nil, fmt.Errorf("%.100q is not a comparison with a version, such as >=1.2", part)
		}
		r = append(r, c)
	}
	return r, nil
}

func (r Range) String() string {
	parts := make([]string, len(r))
	for i, c := range r {
		parts[i] = c.operator + c.version.text
		if c.wildcard {
			parts[i] += ".*"
		}
	}
	return strings.Join(parts, ",")
}

// Has reports whether a version is in the range, be it a prerelease or not.
func (r Range) Has(v Version) bool {
	return !slices.ContainsFunc(r, func(c comparison) bool { return !c.passes(v) })
}

// IsPinned reports whether the range names one version.
func (r Range) IsPinned() bool {
	return slices.ContainsFunc(r, func(c comparison) bool { return strings.HasPrefix(c.operator, "==") && !c.wildcard })
}

// NamesPrerelease reports whether the range asks for prereleases, by having one as a bound.
func (r Range) NamesPrerelease() bool {
	return slices.ContainsFunc(r, func(c comparison) bool { return c.operator != "!=" && c.version.IsPrerelease() })
}

func (c comparison) passes(v Version) bool {
	bound := c.version
	order := v.comparePublic(bound)
	sameRelease := v.compareRelease(bound, max(len(v.release), len(bound.release))) == 0
	switch c.operator {
	case "===":
		return v.text == bound.text
	case "~=":
		return order >= 0 && v.compareRelease(bound, len(bound.release)-1) == 0
	case "<=":
		return order <= 0
	case ">=":
		return order >= 0
	case "<": // <2 leaves out 2rc1
		return order < 0 && !(sameRelease && v.IsPrerelease() && !bound.IsPrerelease() && bound.post == absent)
	case ">": // >2 leaves out 2.post1
		return order > 0 && !(sameRelease && v.post != absent && bound.post == absent && bound.dev == absent && v.phase == bound.phase && v.pre == bound.pre)
	}
	if c.wildcard {
		order = v.compareRelease(bound, len(bound.release))
	} else if len(bound.local) > 0 {
		order = v.Compare(bound)
	}
	return (order == 0) == (c.operator == "==")
}
