package schema

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/big"
	"regexp"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Work is counted in bytes read, and is bounded by a multiple of the value's size.
const (
	baseWork    = 1 << 22
	workPerByte = 256
	visitWork   = 8
	// exactWork is the cost of arithmetic on fractions.
	exactWork = 128
	// pollWork is the work between two looks at the context.
	pollWork = 1 << 16
	// A verdict is remembered if reaching it took memoWork, so cheap ones take no memory.
	memoWork = 128
	// maxDepth counts schemas within schemas, of which a recursive one needs a few for each level of the value.
	maxDepth = 5000
)

var (
	errTooDeep   = errors.New("too deeply nested to check against the schema")
	errTooCostly = errors.New("too large to check against all the alternatives of the schema")
	// givenUp unwinds a checker that has stopped.
	givenUp = faultOf("the check was given up")
)

// Validate returns the first way in which value breaks the schema, or nil.
func (s *Schema) Validate(value rawjson.Value) *Violation {
	found, _ := s.ValidateContext(context.Background(), value)
	return found
}

// ValidateContext is Validate that gives up soon after ctx ends, and then returns its cause.
func (s *Schema) ValidateContext(ctx context.Context, value rawjson.Value) (*Violation, error) {
	if s == nil {
		return nil, nil
	}
	c := checkers.Get().(*checker)
	defer checkers.Put(c)
	defer func() { *c = checker{} }()
	*c = startChecking(ctx, value)
	return c.validate(s, value)
}

// checkers spares each tool call an allocation.
var checkers = sync.Pool{New: func() any { return new(checker) }}

type checker struct {
	ctx   context.Context
	index rawjson.Index
	stop  error // why it has given up

	work, maxWork, nextPoll int64
	depth                   int

	// Alternatives that refer to each other would check a part of the value exponentially often.
	verdicts    map[visit]*fault
	maxVerdicts int
}

type visit struct {
	schema *Schema
	offset int
}

func newChecker(ctx context.Context, value rawjson.Value) *checker {
	return new(startChecking(ctx, value))
}

func startChecking(ctx context.Context, value rawjson.Value) checker {
	return checker{
		ctx: ctx, index: rawjson.NewIndex(value),
		maxWork: baseWork + workPerByte*int64(len(value)), nextPoll: pollWork, maxVerdicts: 1<<13 + len(value)>>9,
	}
}

func (c *checker) validate(s *Schema, value rawjson.Value) (*Violation, error) {
	switch found := c.check(s, value); {
	case c.stop == errTooDeep || c.stop == errTooCostly || c.stop == errSpent:
		return &Violation{Problem: c.stop.Error()}, nil
	case c.stop != nil || found == nil:
		return nil, c.stop
	default:
		return found.violation(), nil
	}
}

// spend counts one visit to a value, and reports whether the check may go on. A container's parts are counted as they are visited.
func (c *checker) spend(value rawjson.Value) bool {
	size := len(value)
	if value.Kind() >= rawjson.Array {
		size = min(size, rawjson.IndexStride) / 4
	}
	c.work += int64(visitWork + size)
	switch {
	case c.stop != nil:
	case c.depth > maxDepth:
		c.stop = errTooDeep
	case c.work > c.maxWork:
		c.stop = errTooCostly
	case c.work > c.nextPoll:
		c.stop, c.nextPoll = charge(c.ctx, c.work-c.nextPoll+pollWork), c.work+pollWork
	}
	return c.stop == nil
}

func (c *checker) check(s *Schema, value rawjson.Value) *fault {
	switch {
	case !c.spend(value):
		return givenUp
	case s == nil:
		return nil
	case !s.referred:
		return c.judge(s, value)
	}
	here, before := visit{s, c.index.Offset(value)}, c.work
	found, known := c.verdicts[here]
	if known {
		return found
	}
	found = c.judge(s, value)
	if c.work-before >= memoWork {
		// Parts are checked in order, so the newest verdicts are the ones that are needed again.
		if c.verdicts == nil || len(c.verdicts) >= c.maxVerdicts {
			c.verdicts = map[visit]*fault{}
		}
		c.verdicts[here] = found
	}
	return found
}

func (c *checker) judge(s *Schema, value rawjson.Value) (found *fault) {
	switch {
	case s.Never:
		return faultOf("no value is allowed here")
	case s.Types != 0 && !s.Types.admit(value):
		return &fault{wanted: s.Types, value: value}
	case s.Enum != nil && !c.among(s, value):
		return faultOf("must be one of %s, not %s", options(s.Enum), clipped(value))
	}
	c.depth++
	switch value.Kind() {
	case rawjson.Number:
		found = c.checkNumber(s, value)
	case rawjson.String:
		found = c.checkString(s, value)
	case rawjson.Array:
		found = c.checkArray(s, value)
	case rawjson.Object:
		found = c.checkObject(s, value)
	}
	if found == nil {
		found = c.checkCombined(s, value)
	}
	c.depth--
	return found
}

var typeOfKind = [...]Types{
	rawjson.Null: Null, rawjson.Bool: Boolean, rawjson.Number: Number,
	rawjson.String: String, rawjson.Array: Array, rawjson.Object: Object,
}

func (t Types) admit(value rawjson.Value) bool {
	kind := value.Kind()
	return t&typeOfKind[kind] != 0 ||
		t&Integer != 0 && kind == rawjson.Number && (value.IsIntLiteral() || readDecimal(value).exponent >= 0)
}

func (c *checker) among(s *Schema, value rawjson.Value) bool {
	return s.enumKinds&typeOfKind[value.Kind()] != 0 && s.enumDigests[c.digest(value, firstSeed)]
}

func (c *checker) checkCombined(s *Schema, value rawjson.Value) *fault {
	if s.Ref != nil {
		if found := c.check(s.Ref, value); found != nil {
			return found
		}
	}
	for _, part := range s.AllOf {
		if found := c.check(part, value); found != nil {
			return found
		}
	}
	if found := c.checkAlternatives(s.AnyOf, value, false); found != nil {
		return found
	}
	if found := c.checkAlternatives(s.OneOf, value, true); found != nil {
		return found
	}
	if s.not != nil && c.check(s.not, value) == nil {
		return faultOf("%s is ruled out", clipped(value))
	}
	if s.cond == nil {
		return nil
	}
	if c.check(s.cond, value) == nil {
		return c.check(s.then, value)
	}
	return c.check(s.otherwise, value)
}

// checkAlternatives reports the fault of the alternative that came closest, if one has the value's type.
func (c *checker) checkAlternatives(alternatives []*Schema, value rawjson.Value, exactlyOne bool) *fault {
	var closest *fault
	var wanted Types
	matched := 0
	for _, alternative := range alternatives {
		switch found := c.check(alternative, value); {
		case c.stop != nil:
			return givenUp
		case found == nil && !exactlyOne:
			return nil
		case found == nil:
			matched++
		case found.wanted != 0:
			wanted |= found.wanted
		case closest == nil || found.depth > closest.depth:
			closest = found
		}
	}
	switch {
	case matched == 1 || len(alternatives) == 0:
		return nil
	case matched > 1:
		return faultOf("%s fits more than one of the alternatives", clipped(value))
	case closest != nil:
		return closest
	}
	return &fault{wanted: wanted, value: value}
}

func (c *checker) checkNumber(s *Schema, value rawjson.Value) *fault {
	switch {
	case s.minimum != nil && c.compare(value, s.minimum) < 0:
		return faultOf("must be at least %s, not %s", clipped(s.minimum), clipped(value))
	case s.maximum != nil && c.compare(value, s.maximum) > 0:
		return faultOf("must be at most %s, not %s", clipped(s.maximum), clipped(value))
	case s.above != nil && c.compare(value, s.above) <= 0:
		return faultOf("must be greater than %s, not %s", clipped(s.above), clipped(value))
	case s.below != nil && c.compare(value, s.below) >= 0:
		return faultOf("must be less than %s, not %s", clipped(s.below), clipped(value))
	case s.multiple != nil && !c.isMultiple(value, s.multiple):
		return faultOf("must be a multiple of %s, not %s", clipped(s.multiple), clipped(value))
	}
	return nil
}

func (c *checker) compare(value, bound rawjson.Value) int {
	c.work += int64(len(bound))
	x, _ := strconv.ParseFloat(string(value), 64)
	y, _ := strconv.ParseFloat(string(bound), 64)
	switch {
	case x < y:
		return -1
	case x > y:
		return 1
	case bytes.Equal(value, bound):
		return 0
	}
	c.work += exactWork
	return value.Rat().Cmp(bound.Rat())
}

func (c *checker) isMultiple(value, unit rawjson.Value) bool {
	c.work += int64(exactWork + len(unit))
	return new(big.Rat).Quo(value.Rat(), unit.Rat()).IsInt()
}

func (c *checker) checkString(s *Schema, value rawjson.Value) *fault {
	if s.pattern != nil && !c.matches(s.pattern, value.Text()) {
		return faultOf("%s does not match the pattern %s", clipped(value), s.pattern)
	}
	if s.length == anyCount {
		return nil
	}
	return s.length.check(utf8.RuneCount(value.Text()), "characters")
}

// matches feeds a long text to the pattern by a reader, so that the context can stop it.
func (c *checker) matches(pattern *regexp.Regexp, text []byte) bool {
	const longText = 4 << 10
	c.work += int64(visitWork + len(text))
	c.nextPoll -= pollWork / 64 // a match costs far more than reading does
	if len(text) < longText {
		return pattern.Match(text)
	}
	return pattern.MatchReader(&stoppableText{c, text, 0})
}

type stoppableText struct {
	checker *checker
	rest    []byte
	count   int
}

func (t *stoppableText) ReadRune() (r rune, size int, err error) {
	t.count++
	if t.count%1024 == 0 && t.checker.stop == nil {
		t.checker.stop = context.Cause(t.checker.ctx)
	}
	if len(t.rest) == 0 || t.checker.stop != nil {
		return 0, 0, io.EOF
	}
	r, size = utf8.DecodeRune(t.rest)
	t.rest = t.rest[size:]
	return r, size, nil
}

func (s span) check(count int, unit string) *fault {
	switch {
	case count < s.least:
		return faultOf("has %d %s; the minimum is %d", count, unit, s.least)
	case count > s.most:
		return faultOf("has %d %s; the maximum is %d", count, unit, s.most)
	}
	return nil
}

func (c *checker) checkArray(s *Schema, value rawjson.Value) *fault {
	if s.Items == nil && s.Prefix == nil && s.contain == nil && !s.unique && s.itemCount == anyCount {
		return nil
	}
	count, matches := 0, 0
	for item := range c.index.Items(value) {
		wanted := s.Items
		if count < len(s.Prefix) {
			wanted = s.Prefix[count]
		}
		if found := c.check(wanted, item); found != nil {
			return found.inItem(count)
		}
		if s.contain != nil && c.check(s.contain, item) == nil {
			matches++
		}
		count++
	}
	if s.unique && count > 1 {
		if item := c.findRepeat(value, count); item != nil {
			return faultOf("holds %s twice", clipped(item))
		}
	}
	if found := s.itemCount.check(count, "items"); found != nil || s.contain == nil {
		return found
	}
	return s.matches.check(matches, "items of the required kind")
}

func (c *checker) checkObject(s *Schema, value rawjson.Value) *fault {
	if s.Properties == nil && s.Additional == nil && s.patterned == nil && s.names == nil && s.dependents == nil && s.memberCount == anyCount {
		return nil
	}
	c.work += int64(len(s.Properties) / 8)
	present := make([]bool, len(s.Properties))
	count := 0
	for key, member := range c.index.Members(value) {
		count++
		i, known := s.index[string(key.Text())]
		var declared *Schema
		if known {
			present[i], declared = true, s.Properties[i].Schema
		}
		if !known && s.Closed() {
			c.spend(member) // it was read to find its end
			return faultOf("unexpected field %s", clipped(key))
		}
		if found := c.checkMember(s, declared, key, member); found != nil {
			return found.inMember(key)
		}
	}
	for i, property := range s.Properties {
		if property.Required && !present[i] {
			return faultOf("missing required field %q", property.Name)
		}
	}
	if found := c.checkDependents(s, value); found != nil {
		return found
	}
	return s.memberCount.check(count, "fields")
}

func (c *checker) checkDependents(s *Schema, value rawjson.Value) *fault {
	if s.dependents == nil {
		return nil
	}
	checked := map[*Schema]bool{nil: true}
	for key := range c.index.Members(value) {
		if implied := s.dependents[string(key.Text())]; !checked[implied] {
			checked[implied] = true
			if found := c.check(implied, value); found != nil {
				return found
			}
		}
	}
	return nil
}

func (c *checker) checkMember(s, declared *Schema, key, member rawjson.Value) *fault {
	if found := c.check(s.names, key); found != nil {
		c.spend(member)
		return found
	}
	described := declared != nil
	for _, patterned := range s.patterned {
		switch {
		case !c.spend(key):
			return givenUp
		case patterned.pattern == nil:
			described = true
		case c.matches(patterned.pattern, key.Text()):
			described = true
			if found := c.check(patterned.schema, member); found != nil {
				return found
			}
		}
	}
	if !described {
		return c.check(s.Additional, member)
	}
	return c.check(declared, member)
}
