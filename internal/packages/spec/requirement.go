package spec

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Requirement asks for a package, as requests[socks]>=2 does.
type Requirement struct {
	// Name and Extras are canonical.
	Name     string
	Extras   []string
	Versions Range
}

// Canonical returns the one spelling of a package's name.
func Canonical(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "-")
}

var requirementSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)\s*(?:\[([\w., -]*)\])?\s*\(?([^()]*)\)?\s*$`)
})

// ParseRequirement reads a requirement that has no marker. One that names a URL is refused.
func ParseRequirement(text string) (Requirement, error) {
	m := requirementSyntax().FindStringSubmatch(text)
	if m == nil || strings.Contains(text, "@") {
		return Requirement{}, errors.New("it is not a package's name with optional versions")
	}
	name, extras, versions := m[1], m[2], m[3]
	r := Requirement{Name: Canonical(name)}
	for extra := range strings.FieldsFuncSeq(extras, func(r rune) bool { return r == ',' || r == ' ' }) {
		r.Extras = append(r.Extras, Canonical(extra))
	}
	var err error
	r.Versions, err = ParseRange(versions)
	return r, err
}

func (r Requirement) String() string {
	if len(r.Extras) == 0 {
		return r.Name + r.Versions.String()
	}
	return r.Name + "[" + strings.Join(r.Extras, ",") + "]" + r.Versions.String()
}

// Holds evaluates a marker, such as python_version < "3.11" and extra == "test", with the values of its variables.
func Holds(marker string, variables map[string]string) (bool, error) {
	const longest = 2000 // it also bounds the depth
	if len(marker) > longest {
		return false, errors.New("a marker is too long")
	}
	e := &evaluation{tokens: markerToken().FindAllString(marker, -1), variables: variables}
	holds := e.either()
	if e.failed || len(e.tokens) > 0 {
		return false, fmt.Errorf("%.200q is not a marker", marker)
	}
	return holds, nil
}

var markerToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|'[^']*'|[\w.]+|[<>=!~]+|\S`) })

type evaluation struct {
	tokens    []string
	variables map[string]string
	failed    bool
}

func (e *evaluation) next() string {
	if len(e.tokens) == 0 {
		e.failed = true
		return ""
	}
	token := e.tokens[0]
	e.tokens = e.tokens[1:]
	return token
}

func (e *evaluation) skip(token string) bool {
	found := len(e.tokens) > 0 && e.tokens[0] == token
	if found {
		e.next()
	}
	return found
}

func (e *evaluation) either() bool {
	holds := e.both()
	for e.skip("or") {
		holds = e.both() || holds
	}
	return holds
}

func (e *evaluation) both() bool {
	holds := e.comparison()
	for e.skip("and") {
		holds = e.comparison() && holds
	}
	return holds
}

func (e *evaluation) value(token string) string {
	if len(token) >= 2 && (token[0] == '"' || token[0] == '\'') {
		return token[1 : len(token)-1]
	}
	value, known := e.variables[strings.ReplaceAll(token, ".", "_")] // old packages write sys.platform
	e.failed = e.failed || !known
	return value
}

func (e *evaluation) comparison() bool {
	if e.skip("(") {
		holds := e.either()
		e.failed = !e.skip(")") || e.failed
		return holds
	}
	first := e.next()
	negated := e.skip("not")
	operator := e.next()
	second := e.next()
	left, right := e.value(first), e.value(second)
	if first == "extra" || second == "extra" {
		left, right = Canonical(left), Canonical(right)
	}
	if operator == "in" {
		return strings.Contains(right, left) != negated
	}
	if negated || !slices.Contains(operators, operator) {
		e.failed = true
		return false
	}
	if versions, err := ParseRange(operator + right); err == nil {
		if version, err := ParseVersion(left); err == nil {
			return versions.Has(version)
		}
	}
	if operator == "!=" {
		return left != right
	}
	return left == right && strings.HasSuffix(operator, "=") // text has no order
}
