// Package compile turns a syntax tree into register bytecode: it resolves
// scopes, then generates one Code for each function, class body and module.
package compile

// Instr is one instruction; see Opcode for what the operands mean.
type Instr struct {
	Op      Opcode
	X       uint8
	N       uint16
	A, B, C int32
}

// IndexA returns A for use as an index. Go loads an unsigned operand in one machine instruction, and a signed one in three.
func (in *Instr) IndexA() uint32 { return uint32(in.A) }

// IndexB is IndexA for B.
func (in *Instr) IndexB() uint32 { return uint32(in.B) }

// IndexC is IndexA for C.
func (in *Instr) IndexC() uint32 { return uint32(in.C) }

// Note is what is known about an instruction but not needed to run it.
type Note struct {
	Line int32
	// Live counts the registers in use. Those above hold garbage, which must not count as memory.
	Live int32
	// Handler indexes Code.Handlers, and Handling is the register of the exception being handled. Both may be -1.
	Handler, Handling int32
}

// Handler is where an exception goes, and the register that receives it.
type Handler struct{ Target, Register int32 }

// Kind says how a Code runs.
type Kind uint8

// The kinds of code. A module with top-level await is a Coroutine.
const (
	Plain Kind = iota
	Generator
	Coroutine
	AsyncGenerator
)

// Variable is a named register, visible from instruction Start up to End.
type Variable struct {
	Name       string
	Register   int32
	IsCell     bool
	Start, End int32
}

// Code is the bytecode of one function, class body or module. It never changes.
type Code struct {
	Name, QualName string
	FirstLine      int32
	Kind           Kind
	// Place tells apart the functions of one name and line: a lambda's column, or the number of an annotation's function.
	Place int32
	// IsFunction is false where names live in a namespace rather than in registers.
	IsFunction bool
	// IsModule is set for the outermost code of a source.
	IsModule bool
	Doc      *string

	// The parameters take the first registers: positional, keyword-only, *args, **kwargs.
	PositionalOnly, Positional, KeywordOnly int
	VarArgs, VarKeywords                    bool

	Registers int
	// Locals counts the registers of the function's own variables; temporaries follow.
	Locals    int
	Variables []Variable
	// Adopted is the AdoptLoop of a generator expression.
	Adopted Instr
	// Free names the closure's cells, and Captures gives each as a cell operand of the enclosing code.
	Free     []string
	Captures []int32

	Instrs   []Instr
	Notes    []Note
	Handlers []Handler
	// Consts holds the values of syntax.Constant, and Tuple, Keywords and Template.
	Consts   []any
	Sites    []int32
	Children []*Code

	// Derived, in a module's code, is the size of the names and docstrings that were made for it and all code within it.
	Derived int
}

// Tuple is a constant tuple.
type Tuple []any

// Keywords are the names of a call's keyword arguments.
type Keywords []string

// Template is an f-string: each field follows its literal text.
type Template struct {
	Fields []Field
	Tail   string
}

// Field is one replacement of an f-string. Conversion is 0, 's', 'r' or 'a'.
type Field struct {
	Before     string
	Conversion byte
	Spec       string
}
