package preflight

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/syntax"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// maxLiteralDepth bounds the descent into a display that is only partly literal, which reads each level's items again.
const maxLiteralDepth = 8

// argument is a member of the JSON object that a call would send.
type argument struct {
	key   string
	value syntax.Expr
}

// bind matches a call's arguments to a function's parameters, and words its problems as the sandboxes do.
// It reports whether the arguments are all that the call sends.
func bind(f *protocol.Function, call *syntax.Call) (arguments []argument, whole bool, problems []string) {
	given := make([]syntax.Expr, len(f.Params))
	positional := call.Args
	spread := slices.IndexFunc(positional, isStarred)
	if spread >= 0 {
		positional = positional[:spread]
	}
	whole = spread < 0
	if copy(given, positional) < len(positional) {
		problems = append(problems, fmt.Sprintf("too many positional arguments: it takes %d and got %d", len(f.Params), len(positional)))
	}
	var extra []argument
	for _, keyword := range call.Keywords {
		name := keyword.Arg
		switch i := slices.IndexFunc(f.Params, func(p protocol.Param) bool { return p.Name == name || p.Key == name }); {
		case name == "":
			whole = false
		case i >= 0 && given[i] != nil:
			problems = append(problems, fmt.Sprintf("got multiple values for argument '%s'", name))
		case i >= 0:
			given[i] = keyword.Value
		case f.ExtraKeywords:
			extra = append(extra, argument{name, keyword.Value})
		default:
			problems = append(problems, fmt.Sprintf("got an unexpected keyword argument '%.100s'", name))
		}
	}
	fits := problems == nil // otherwise a missing argument is most likely the misspelt one
	for i, param := range f.Params {
		constant, _ := given[i].(*syntax.Constant)
		switch {
		case given[i] == nil && whole && fits && !param.Optional:
			problems = append(problems, fmt.Sprintf("missing required argument '%s'", param.Name))
		case given[i] == nil, constant != nil && constant.Value == nil && param.Optional && param.OmitNone:
		default:
			arguments = append(arguments, argument{cmp.Or(param.Key, param.Name), given[i]})
		}
	}
	return append(arguments, extra...), whole, problems
}

func isStarred(e syntax.Expr) bool {
	_, ok := e.(*syntax.Starred)
	return ok
}

// judgeLiterals returns what the schema would say of the arguments, whatever values their other parts have.
func judgeLiterals(ctx context.Context, input *schema.Schema, arguments []argument, whole bool) []string {
	problems := judgeMembers(ctx, input, "", arguments, 0)
	if problems != nil || !whole {
		return problems
	}
	if text, ok := appendObject(nil, arguments); ok { // for what the schema says of the members together
		return judgeText(ctx, input, "", text)
	}
	return nil
}

func judgeMembers(ctx context.Context, s *schema.Schema, path string, members []argument, depth int) (problems []string) {
	flat := s.Flatten()
	if flat.Patterned() {
		return nil
	}
	for _, member := range members {
		// The whole object has the better words for a member that is not allowed.
		if wanted := flat.Property([]byte(member.key)); wanted != nil && !wanted.Never {
			problems = append(problems, judge(ctx, wanted, path+"."+member.key, member.value, depth+1)...)
		}
	}
	return problems
}

func judge(ctx context.Context, s *schema.Schema, path string, value syntax.Expr, depth int) (problems []string) {
	if s == nil || depth > maxLiteralDepth || ctx.Err() != nil {
		return nil
	}
	if text, ok := appendLiteral(nil, value); ok {
		return judgeText(ctx, s, path, text)
	}
	switch e := value.(type) {
	case *syntax.Dict:
		if members, ok := membersOf(e); ok {
			return judgeMembers(ctx, s, path, members, depth)
		}
	case *syntax.List:
		if flat := s.Flatten(); flat.Prefix == nil && !slices.ContainsFunc(e.Elts, isStarred) {
			for i, item := range e.Elts {
				problems = append(problems, judge(ctx, flat.Items, path+"["+strconv.Itoa(i)+"]", item, depth+1)...)
			}
		}
	}
	return problems
}

func judgeText(ctx context.Context, s *schema.Schema, path string, text []byte) []string {
	violation, _ := s.ValidateContext(ctx, text) // a check that ran out of time has found nothing
	if violation == nil {
		return nil
	}
	violation.Path = path + violation.Path
	return []string{violation.Error()}
}

// membersOf reads a dict display whose keys are distinct strings.
func membersOf(display *syntax.Dict) ([]argument, bool) {
	members, seen := make([]argument, len(display.Keys)), map[string]bool{}
	for i, key := range display.Keys {
		constant, ok := key.(*syntax.Constant)
		if !ok {
			return nil, false
		}
		text, ok := constant.Value.(string)
		if !ok || seen[text] || !utf8.ValidString(text) {
			return nil, false
		}
		members[i], seen[text] = argument{text, display.Values[i]}, true
	}
	return members, true
}

// appendLiteral writes a literal as JSON. It refuses any whose JSON depends on the schema, as that of bytes does.
func appendLiteral(text []byte, value syntax.Expr) ([]byte, bool) {
	switch e := value.(type) {
	case *syntax.Constant:
		return appendConstant(text, e.Value)
	case *syntax.UnaryOp:
		if constant, ok := e.Operand.(*syntax.Constant); ok && e.Op == syntax.USub {
			switch number := constant.Value.(type) {
			case int64:
				return appendConstant(text, -number)
			case float64:
				return appendConstant(text, -number)
			}
		}
	case *syntax.List:
		return appendArray(text, e.Elts)
	case *syntax.Tuple:
		return appendArray(text, e.Elts)
	case *syntax.Dict:
		if members, ok := membersOf(e); ok {
			return appendObject(text, members)
		}
	}
	return nil, false
}

func appendConstant(text []byte, value any) ([]byte, bool) {
	switch v := value.(type) {
	case nil:
		return append(text, "null"...), true
	case bool:
		return strconv.AppendBool(text, v), true
	case int64:
		return strconv.AppendInt(text, v, 10), true
	case *big.Int:
		const maxBits = 1024 // decimal digits take more than linear time
		if v.BitLen() <= maxBits {
			return v.Append(text, 10), true
		}
	case float64:
		digits := strconv.FormatFloat(v, 'g', -1, 64)
		if !strings.ContainsAny(digits, ".e") {
			digits += ".0"
		}
		return append(text, digits...), !math.IsInf(v, 0)
	case string:
		return append(text, rawjson.Quote(v)...), utf8.ValidString(v)
	}
	return nil, false
}

func appendArray(text []byte, items []syntax.Expr) (_ []byte, ok bool) {
	text = append(text, '[')
	for i, item := range items {
		if i > 0 {
			text = append(text, ',')
		}
		if text, ok = appendLiteral(text, item); !ok {
			return nil, false
		}
	}
	return append(text, ']'), true
}

func appendObject(text []byte, members []argument) (_ []byte, ok bool) {
	text = append(text, '{')
	for i, member := range members {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(text, rawjson.Quote(member.key)...), ':')
		if text, ok = appendLiteral(text, member.value); !ok {
			return nil, false
		}
	}
	return append(text, '}'), true
}
