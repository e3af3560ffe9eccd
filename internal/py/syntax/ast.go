// Package syntax turns Python 3.14 source into a tree whose nodes follow the
// names and fields of Python's ast module. An absent optional child is nil, and
// an absent optional name is "".
package syntax

// Pos is the extent of a node. Lines count from 1. Columns are UTF-8 byte
// offsets from 0, and the end is exclusive, as in Python's ast module.
type Pos struct {
	Line, Col, EndLine, EndCol int32
}

// Position returns the extent of the node that embeds p.
func (p Pos) Position() Pos { return p }

// Node is any part of the tree that has a position. Nodes are held by pointer.
type Node interface{ Position() Pos }

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Stmt is a statement.
type Stmt interface {
	Node
	stmt()
}

// Pattern is a pattern of a match statement.
type Pattern interface {
	Node
	pattern()
}

// Module is a whole parsed source.
type Module struct {
	Body     []Stmt
	Warnings Warnings
}

// Statements.
type (
	// FunctionDef is def or async def. Its position leaves out the decorators.
	FunctionDef struct {
		Pos
		Name          string
		Args          *Arguments
		Body          []Stmt
		DecoratorList []Expr
		Returns       Expr
		TypeParams    []*TypeParam
		IsAsync       bool
	}
	// ClassDef is a class statement. Its position leaves out the decorators.
	ClassDef struct {
		Pos
		Name          string
		Bases         []Expr
		Keywords      []*Keyword
		Body          []Stmt
		DecoratorList []Expr
		TypeParams    []*TypeParam
	}
	// Return is return [Value].
	Return struct {
		Pos
		Value Expr
	}
	// Delete is del Targets.
	Delete struct {
		Pos
		Targets []Expr
	}
	// Assign is Targets[0] = Targets[1] = Value.
	Assign struct {
		Pos
		Targets []Expr
		Value   Expr
	}
	// TypeAlias is type Name[TypeParams] = Value.
	TypeAlias struct {
		Pos
		Name       *Name
		TypeParams []*TypeParam
		Value      Expr
	}
	// AugAssign is Target Op= Value.
	AugAssign struct {
		Pos
		Target Expr
		Op     Operator
		Value  Expr
	}
	// AnnAssign is Target: Annotation [= Value]. Simple means a name outside parentheses.
	AnnAssign struct {
		Pos
		Target     Expr
		Annotation Expr
		Value      Expr
		Simple     bool
	}
	// For is for or async for.
	For struct {
		Pos
		Target  Expr
		Iter    Expr
		Body    []Stmt
		OrElse  []Stmt
		IsAsync bool
	}
	// While is a while loop.
	While struct {
		Pos
		Test   Expr
		Body   []Stmt
		OrElse []Stmt
	}
	// If is an if statement; an elif is an If alone in OrElse.
	If struct {
		Pos
		Test   Expr
		Body   []Stmt
		OrElse []Stmt
	}
	// With is with or async with.
	With struct {
		Pos
		Items   []*WithItem
		Body    []Stmt
		IsAsync bool
	}
	// Match is a match statement.
	Match struct {
		Pos
		Subject Expr
		Cases   []*MatchCase
	}
	// Raise is raise [Exc [from Cause]].
	Raise struct {
		Pos
		Exc   Expr
		Cause Expr
	}
	// Try is a try statement; IsStar means that its handlers are except*.
	Try struct {
		Pos
		Body      []Stmt
		Handlers  []*ExceptHandler
		OrElse    []Stmt
		FinalBody []Stmt
		IsStar    bool
	}
	// Assert is assert Test[, Msg].
	Assert struct {
		Pos
		Test Expr
		Msg  Expr
	}
	// Import is import Names.
	Import struct {
		Pos
		Names []*Alias
	}
	// ImportFrom is from Module import Names, with Level leading dots.
	ImportFrom struct {
		Pos
		Module string
		Names  []*Alias
		Level  int
	}
	// Global is global Names.
	Global struct {
		Pos
		Names []string
	}
	// Nonlocal is nonlocal Names.
	Nonlocal struct {
		Pos
		Names []string
	}
	// ExprStmt is an expression used as a statement (ast.Expr).
	ExprStmt struct {
		Pos
		Value Expr
	}
	// Pass is pass.
	Pass struct{ Pos }
	// Break is break.
	Break struct{ Pos }
	// Continue is continue.
	Continue struct{ Pos }
)

// Expressions.
type (
	// BoolOp is two or more Values joined by and, or by or.
	BoolOp struct {
		Pos
		Op     BoolOperator
		Values []Expr
	}
	// NamedExpr is Target := Value.
	NamedExpr struct {
		Pos
		Target *Name
		Value  Expr
	}
	// BinOp is Left Op Right.
	BinOp struct {
		Pos
		Left  Expr
		Op    Operator
		Right Expr
	}
	// UnaryOp is Op Operand.
	UnaryOp struct {
		Pos
		Op      UnaryOperator
		Operand Expr
	}
	// Lambda is lambda Args: Body.
	Lambda struct {
		Pos
		Args *Arguments
		Body Expr
	}
	// IfExp is Body if Test else OrElse.
	IfExp struct {
		Pos
		Test   Expr
		Body   Expr
		OrElse Expr
	}
	// Dict is a dict display. A nil key means **value.
	Dict struct {
		Pos
		Keys   []Expr
		Values []Expr
	}
	// Set is a set display.
	Set struct {
		Pos
		Elts []Expr
	}
	// ListComp is a list comprehension.
	ListComp struct {
		Pos
		Elt        Expr
		Generators []*Comprehension
	}
	// SetComp is a set comprehension.
	SetComp struct {
		Pos
		Elt        Expr
		Generators []*Comprehension
	}
	// DictComp is a dict comprehension.
	DictComp struct {
		Pos
		Key        Expr
		Value      Expr
		Generators []*Comprehension
	}
	// GeneratorExp is a generator expression.
	GeneratorExp struct {
		Pos
		Elt        Expr
		Generators []*Comprehension
	}
	// Await is await Value.
	Await struct {
		Pos
		Value Expr
	}
	// Yield is yield [Value].
	Yield struct {
		Pos
		Value Expr
	}
	// YieldFrom is yield from Value.
	YieldFrom struct {
		Pos
		Value Expr
	}
	// Compare is Left Ops[0] Comparators[0] Ops[1] Comparators[1].
	Compare struct {
		Pos
		Left        Expr
		Ops         []CmpOperator
		Comparators []Expr
	}
	// Call is Func(Args, Keywords). Args may hold Starred.
	Call struct {
		Pos
		Func     Expr
		Args     []Expr
		Keywords []*Keyword
	}
	// FormattedValue is a replacement field of an f-string or of a format spec.
	// Conversion is -1, 's', 'r' or 'a'. FormatSpec is nil or a *JoinedStr.
	FormattedValue struct {
		Pos
		Value      Expr
		Conversion int
		FormatSpec Expr
	}
	// Interpolation is a replacement field of a t-string. Str is the source of Value, spaces included.
	Interpolation struct {
		Pos
		Value      Expr
		Str        string
		Conversion int
		FormatSpec Expr
	}
	// JoinedStr is an f-string: Constant and FormattedValue parts.
	JoinedStr struct {
		Pos
		Values []Expr
	}
	// TemplateStr is a t-string: Constant and Interpolation parts.
	TemplateStr struct {
		Pos
		Values []Expr
	}
	// Constant is a literal. Value is nil, bool, int64, *big.Int (only beyond
	// int64), float64, complex128, string, Bytes or Ellipsis. A string is UTF-8 in
	// which each surrogate takes three bytes like any other code point.
	// Kind is "u" for a u"" literal.
	Constant struct {
		Pos
		Value any
		Kind  string
	}
	// Attribute is Value.Attr.
	Attribute struct {
		Pos
		Value Expr
		Attr  string
	}
	// Subscript is Value[Slice].
	Subscript struct {
		Pos
		Value Expr
		Slice Expr
	}
	// Starred is *Value.
	Starred struct {
		Pos
		Value Expr
	}
	// Name is an identifier, in NFKC form.
	Name struct {
		Pos
		ID string
	}
	// List is a list display or target.
	List struct {
		Pos
		Elts []Expr
	}
	// Tuple is a tuple display or target.
	Tuple struct {
		Pos
		Elts []Expr
	}
	// Slice is Lower:Upper:Step inside a subscript.
	Slice struct {
		Pos
		Lower Expr
		Upper Expr
		Step  Expr
	}
)

// Bytes is the value of a bytes literal.
type Bytes string

// Ellipsis is the value of the literal "...".
type Ellipsis struct{}

// Patterns.
type (
	// MatchValue matches by equality with a literal or a dotted name.
	MatchValue struct {
		Pos
		Value Expr
	}
	// MatchSingleton matches None (nil), True or False by identity.
	MatchSingleton struct {
		Pos
		Value any
	}
	// MatchSequence is [Patterns].
	MatchSequence struct {
		Pos
		Patterns []Pattern
	}
	// MatchMapping is {Keys: Patterns, **Rest}.
	MatchMapping struct {
		Pos
		Keys     []Expr
		Patterns []Pattern
		Rest     string
	}
	// MatchClass is Cls(Patterns, KwdAttrs=KwdPatterns).
	MatchClass struct {
		Pos
		Cls         Expr
		Patterns    []Pattern
		KwdAttrs    []string
		KwdPatterns []Pattern
	}
	// MatchStar is *Name; Name is "" for *_.
	MatchStar struct {
		Pos
		Name string
	}
	// MatchAs is Pattern as Name, a capture (no Pattern) or the wildcard (neither).
	MatchAs struct {
		Pos
		Pattern Pattern
		Name    string
	}
	// MatchOr is Patterns joined by |.
	MatchOr struct {
		Pos
		Patterns []Pattern
	}
)

// Parts of statements and expressions.
type (
	// Comprehension is one for clause with its conditions.
	Comprehension struct {
		Target  Expr
		Iter    Expr
		Ifs     []Expr
		IsAsync bool
	}
	// ExceptHandler is except [Type [as Name]]: Body.
	ExceptHandler struct {
		Pos
		Type Expr
		Name string
		Body []Stmt
	}
	// Arguments are the parameters of a function. Defaults belong to the last
	// positional parameters; KwDefaults has an entry, maybe nil, for each of KwOnlyArgs.
	Arguments struct {
		PosOnlyArgs []*Arg
		Args        []*Arg
		VarArg      *Arg
		KwOnlyArgs  []*Arg
		KwDefaults  []Expr
		KwArg       *Arg
		Defaults    []Expr
	}
	// Arg is one parameter.
	Arg struct {
		Pos
		Arg        string
		Annotation Expr
	}
	// Keyword is Arg=Value in a call; Arg is "" for **Value.
	Keyword struct {
		Pos
		Arg   string
		Value Expr
	}
	// Alias is Name [as AsName] in an import. Name may be dotted, or "*".
	Alias struct {
		Pos
		Name   string
		AsName string
	}
	// WithItem is ContextExpr [as OptionalVars].
	WithItem struct {
		ContextExpr  Expr
		OptionalVars Expr
	}
	// MatchCase is case Pattern [if Guard]: Body.
	MatchCase struct {
		Pattern Pattern
		Guard   Expr
		Body    []Stmt
	}
	// TypeParam is Name[: Bound][= DefaultValue], *Name or **Name.
	TypeParam struct {
		Pos
		Kind         TypeParamKind
		Name         string
		Bound        Expr
		DefaultValue Expr
	}
)

// TypeParamKind tells T, *T and **T apart.
type TypeParamKind uint8

// The kinds of type parameter.
const (
	TypeVar TypeParamKind = iota
	TypeVarTuple
	ParamSpec
)
