package syntax

type tokenKind uint8

const (
	tokFailure tokenKind = iota // where the tokenizer or the parser gave up
	tokEOF
	tokNewline
	tokIndent
	tokDedent
	tokStray // a printable character that Python has no use for
	tokName
	tokNumber
	tokString
	tokFStringStart // also of a t-string
	tokFStringText
	tokFStringEnd

	tokLParen
	tokRParen
	tokLBracket
	tokRBracket
	tokLBrace
	tokRBrace
	tokComma
	tokColon
	tokSemicolon
	tokDot
	tokEllipsis
	tokArrow
	tokAssign
	tokWalrus
	tokAugAssign
	tokBang
	tokTilde

	// In the order of Operator.
	tokPlus
	tokMinus
	tokStar
	tokAt
	tokSlash
	tokPercent
	tokDoubleStar
	tokLShift
	tokRShift
	tokPipe
	tokCaret
	tokAmpersand
	tokDoubleSlash

	// In the order of CmpOperator.
	tokEq
	tokNotEq
	tokLt
	tokLtE
	tokGt
	tokGtE

	kwFalse
	kwNone
	kwTrue
	kwAnd
	kwAs
	kwAssert
	kwAsync
	kwAwait
	kwBreak
	kwClass
	kwContinue
	kwDef
	kwDel
	kwElif
	kwElse
	kwExcept
	kwFinally
	kwFor
	kwFrom
	kwGlobal
	kwIf
	kwImport
	kwIn
	kwIs
	kwLambda
	kwNonlocal
	kwNot
	kwOr
	kwPass
	kwRaise
	kwReturn
	kwTry
	kwWhile
	kwWith
	kwYield
)

type token struct {
	Pos
	start, end int32 // byte offsets in the source
	kind       tokenKind
	brackets   uint8    // how many are open after this token
	op         Operator // of tokAugAssign
	nonASCII   bool     // of tokName
}

// noExtent is the EndCol of a position that is a point; it becomes -1 in an Error.
const noExtent = -2

// IsKeyword reports whether name is reserved. Soft keywords such as match are not.
func IsKeyword(name string) bool { return wordKind(name) != tokName }

func wordKind(word string) tokenKind {
	switch word {
	case "False":
		return kwFalse
	case "None":
		return kwNone
	case "True":
		return kwTrue
	case "and":
		return kwAnd
	case "as":
		return kwAs
	case "assert":
		return kwAssert
	case "async":
		return kwAsync
	case "await":
		return kwAwait
	case "break":
		return kwBreak
	case "class":
		return kwClass
	case "continue":
		return kwContinue
	case "def":
		return kwDef
	case "del":
		return kwDel
	case "elif":
		return kwElif
	case "else":
		return kwElse
	case "except":
		return kwExcept
	case "finally":
		return kwFinally
	case "for":
		return kwFor
	case "from":
		return kwFrom
	case "global":
		return kwGlobal
	case "if":
		return kwIf
	case "import":
		return kwImport
	case "in":
		return kwIn
	case "is":
		return kwIs
	case "lambda":
		return kwLambda
	case "nonlocal":
		return kwNonlocal
	case "not":
		return kwNot
	case "or":
		return kwOr
	case "pass":
		return kwPass
	case "raise":
		return kwRaise
	case "return":
		return kwReturn
	case "try":
		return kwTry
	case "while":
		return kwWhile
	case "with":
		return kwWith
	case "yield":
		return kwYield
	}
	return tokName
}

// operatorAt returns the longest operator that s starts with, augmented assignments aside.
func operatorAt(s string) (kind tokenKind, length int) {
	if len(s) >= 2 {
		switch s[:2] {
		case "**":
			return tokDoubleStar, 2
		case "//":
			return tokDoubleSlash, 2
		case "<<":
			return tokLShift, 2
		case ">>":
			return tokRShift, 2
		case "==":
			return tokEq, 2
		case "!=":
			return tokNotEq, 2
		case "<=":
			return tokLtE, 2
		case ">=":
			return tokGtE, 2
		case "->":
			return tokArrow, 2
		case ":=":
			return tokWalrus, 2
		case "..":
			if len(s) > 2 && s[2] == '.' {
				return tokEllipsis, 3
			}
		}
	}
	return punctuation[s[0]], 1
}

var punctuation = [256]tokenKind{
	'(': tokLParen, ')': tokRParen, '[': tokLBracket, ']': tokRBracket, '{': tokLBrace, '}': tokRBrace,
	',': tokComma, ':': tokColon, ';': tokSemicolon, '.': tokDot, '=': tokAssign, '!': tokBang, '~': tokTilde,
	'+': tokPlus, '-': tokMinus, '*': tokStar, '@': tokAt, '/': tokSlash, '%': tokPercent,
	'|': tokPipe, '^': tokCaret, '&': tokAmpersand, '<': tokLt, '>': tokGt,
	'$': tokStray, '?': tokStray, '`': tokStray,
}
