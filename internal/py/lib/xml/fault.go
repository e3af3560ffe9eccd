package xml

import (
	"errors"
	"fmt"

	"github.com/sandboa/sandboa/internal/py/object"
)

// problem is a way to be ill-formed, with expat's number and words, which scripts know.
type problem struct {
	code    int
	message string
}

var (
	syntaxError          = problem{2, "syntax error"}
	noElement            = problem{3, "no element found"}
	invalidToken         = problem{4, "not well-formed (invalid token)"}
	unclosedToken        = problem{5, "unclosed token"}
	mismatchedTag        = problem{7, "mismatched tag"}
	duplicateAttribute   = problem{8, "duplicate attribute"}
	junk                 = problem{9, "junk after document element"}
	undefinedEntity      = problem{11, "undefined entity"}
	recursiveEntity      = problem{12, "recursive entity reference"}
	unbalancedEntity     = problem{13, "asynchronous entity"}
	badCharacterNumber   = problem{14, "reference to invalid character number"}
	misplacedDeclaration = problem{17, "XML or text declaration not at start of entity"}
	unclosedCDATA        = problem{20, "unclosed CDATA section"}
	unboundPrefix        = problem{27, "unbound prefix"}
	undeclaredPrefix     = problem{28, "must not undeclare prefix"}
	badDeclaration       = problem{30, "XML declaration not well-formed"}
	amplified            = problem{43, "limit on input amplification factor (from DTD and entities) breached"}
)

// fault is a problem at the place from which left bytes of the text remain.
type fault struct {
	problem
	left int
}

func (f *fault) Error() string { return f.message }

func fail(what problem, rest string) error { return &fault{what, len(rest)} }

// unexpected is the error for a text that does not go on as it must.
func unexpected(rest string) error {
	if rest == "" {
		return errUnfinished
	}
	return fail(invalidToken, rest)
}

// placedAt moves a fault in some other, complete text to the start of rest.
func placedAt(err error, rest string) error {
	if mistake, ok := errors.AsType[*fault](err); ok {
		return fail(mistake.problem, rest)
	} else if errors.Is(err, errUnfinished) {
		return fail(unclosedToken, rest)
	}
	return err
}

// raise makes the ParseError of the parser's failure.
func (p *parser) raise() error {
	t, message := p.t, fmt.Sprintf("%s: line %d, column %d", p.failure.message, p.line, p.column)
	e, err := t.Call(object.Ref(parseError), t.NewStr(message))
	if err == nil {
		err = t.SetAttr(e, t.MakeStr("code"), object.Int(p.failure.code))
	}
	if err == nil {
		err = t.SetAttr(e, t.MakeStr("position"), t.NewTuple(object.Int(p.line), object.Int(p.column)))
	}
	if err != nil {
		return err
	}
	return object.Self[*object.Exception](e)
}
