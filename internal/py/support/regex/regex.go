// Package regex is a backtracking engine with the syntax and semantics of
// Python's re module, which runs under a budget.
//
// A pattern is parsed into a tree, analysed for the bytes that each part can
// start with, and emitted as a program for a Matcher. Text is UTF-8 in which
// surrogates are encoded like other code points, or raw bytes for a bytes
// pattern. Offsets into subjects count bytes.
package regex

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Flags are re's flags, with the same values.
type Flags int

// The flags. Locale means the C locale.
const (
	IgnoreCase Flags = 2 << iota
	Locale
	Multiline
	DotAll
	Unicode
	Verbose
	Debug
	ASCII

	alphabetFlags = ASCII | Locale | Unicode
)

// ErrorKind says which Python exception an Error stands for.
type ErrorKind uint8

// The kinds of Error.
const (
	PatternError ErrorKind = iota
	ValueError
	OverflowError
	IndexError
)

// Error is a fault in a pattern, its flags or a template.
type Error struct {
	Kind ErrorKind
	Msg  string
	// Pos counts characters from the start of the source. It is -1 if the fault has no place.
	Pos int
}

func (e *Error) Error() string { return e.Msg }

// Options say how to read a pattern.
type Options struct {
	Flags Flags
	// Bytes says that the pattern and its subjects are raw bytes.
	Bytes bool
	// LookupName resolves \N{NAME}. If nil, no name is known.
	LookupName func(name string) (rune, bool)
}

// Regexp is a compiled pattern. It never changes, so sessions may share it.
type Regexp struct {
	program   []instruction
	start     startPlan
	registers int
	groups    int
	names     []NamedGroup
	numbers   map[string]int
	warnings  []string
	flags     Flags
	bytes     bool
	size      int
}

// NamedGroup is the name and number of a group.
type NamedGroup struct {
	Name   string
	Number int
}

// Compile compiles a pattern. It fails with an *Error or an error of the budget.
func Compile(b *budget.Budget, pattern string, options Options) (*Regexp, error) {
	defer b.ReleaseTo(b.Reserved())
	re := &Regexp{bytes: options.Bytes}
	tree, err := parse(b, re, pattern, options)
	if err != nil {
		return nil, err
	}
	facts := analyser{budget: b, bytes: re.bytes, groups: make([]*node, re.groups+1)}
	if err := facts.visit(tree); err != nil {
		return nil, err
	}
	if err := emitProgram(b, re, tree, facts.readsGroups); err != nil {
		return nil, err
	}
	return re, nil
}

// Flags returns the flags in force, inline and implied ones included.
func (re *Regexp) Flags() Flags { return re.flags }

// Groups returns the number of capturing groups.
func (re *Regexp) Groups() int { return re.groups }

// Names returns the named groups in order. The caller must not change the slice.
func (re *Regexp) Names() []NamedGroup { return re.names }

// GroupNumber returns the number of a named group.
func (re *Regexp) GroupNumber(name string) (int, bool) {
	number, ok := re.numbers[name]
	return number, ok
}

// NameIndex returns where a group is in Names, if it has a name.
func (re *Regexp) NameIndex(number int) (int, bool) {
	return slices.BinarySearchFunc(re.names, number, func(g NamedGroup, n int) int { return g.Number - n })
}

// Warnings returns the text of each FutureWarning that the pattern deserves.
func (re *Regexp) Warnings() []string { return re.warnings }

// Size returns about how many bytes the compiled pattern holds.
func (re *Regexp) Size() int { return re.size }
