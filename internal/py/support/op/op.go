// Package op names Python's operators, for the compiler and the object model alike.
package op

// Binary is an arithmetic or bitwise operator.
type Binary uint8

// The binary operators. DivMod is the built-in function, which dispatches like one.
const (
	Add Binary = iota
	Sub
	Mul
	MatMul
	TrueDiv
	FloorDiv
	Mod
	Pow
	LShift
	RShift
	And
	Or
	Xor
	DivMod
	BinaryCount
)

var binaryNames = [BinaryCount]struct{ symbol, stem string }{
	{"+", "add"}, {"-", "sub"}, {"*", "mul"}, {"@", "matmul"}, {"/", "truediv"}, {"//", "floordiv"},
	{"%", "mod"}, {"**", "pow"}, {"<<", "lshift"}, {">>", "rshift"}, {"&", "and"}, {"|", "or"},
	{"^", "xor"}, {"divmod()", "divmod"},
}

func (o Binary) String() string { return binaryNames[o].symbol }

// Stem returns the core of the operator's method names: "add" for __add__, __radd__ and __iadd__.
func (o Binary) Stem() string { return binaryNames[o].stem }

// Compare is a rich comparison. Its bits say which orderings satisfy it.
type Compare uint8

// The rich comparisons.
const (
	Lt Compare = 1
	Eq Compare = 2
	Le Compare = Lt | Eq
	Gt Compare = 4
	Ne Compare = Lt | Gt
	Ge Compare = Gt | Eq
)

func (o Compare) String() string { return [...]string{"", "<", "==", "<=", ">", "!=", ">="}[o] }

// Swapped returns the comparison that holds with the operands exchanged.
func (o Compare) Swapped() Compare { return o&Eq | o&Lt<<2 | o&Gt>>2 }

// IsEquality reports whether o is == or !=.
func (o Compare) IsEquality() bool { return o == Eq || o == Ne }

// Holds reports whether operands that order as sign (negative, zero, positive) satisfy o.
func (o Compare) Holds(sign int) bool {
	switch {
	case sign < 0:
		return o&Lt != 0
	case sign > 0:
		return o&Gt != 0
	}
	return o&Eq != 0
}

// Ints applies o to two integers.
func (o Compare) Ints(a, b int64) bool {
	var notLess, greater Compare // which Go sets without branching
	if a >= b {
		notLess = 1
	}
	if a > b {
		greater = 1
	}
	return o&(Lt+notLess+2*greater) != 0
}

// Floats applies o to two floats; with a NaN only != holds.
func (o Compare) Floats(a, b float64) bool {
	switch {
	case a < b:
		return o&Lt != 0
	case a > b:
		return o&Gt != 0
	case a == b:
		return o&Eq != 0
	}
	return o == Ne
}

// Unary is an operator of one operand.
type Unary uint8

// The unary operators. Abs is the built-in function.
const (
	Neg Unary = iota
	Pos
	Invert
	Abs
)

func (o Unary) String() string { return [...]string{"unary -", "unary +", "unary ~", "abs()"}[o] }

// Mode says how a binary operation is used.
type Mode uint8

// The modes, which combine.
const (
	// InPlace is an augmented assignment.
	InPlace Mode = 1 << iota
	// Intermediate means that the result is the operand of one more binary operation, and is not used otherwise.
	Intermediate
	// Tested means that only the truth of the result is used, and Measured that it only goes to what may be len.
	Tested
	Measured
)
