package compile

import (
	"github.com/sandboa/sandboa/internal/py/syntax"
)

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	generatorScope // a generator expression
	// annotationScope is a function that evaluates annotations, a bound, a default or an alias's value when asked.
	annotationScope
	// The two last kinds have no code of their own: their variables are registers of the enclosing code.
	comprehensionScope
	typeParamScope
)

// scopeKey finds the scope that a node opens; a node can open several kinds.
type scopeKey struct {
	node any
	kind scopeKind
}

type scope struct {
	kind   scopeKind
	parent *scope
	// home is the scope whose code this one runs in.
	home    *scope
	symbols map[string]*symbol
	ordered []*symbol
	// hidden holds the cells of a class or module that only nested code sees, such as __class__.
	hidden []*symbol
	// private mangles __names here. It is nil outside classes.
	private *privateNames
	// description completes "... cannot be used within" for the scopes that forbid yield, await and :=.
	description string

	isAsync, yields, awaits bool
	// annotated lists the annotated variables of a class or module.
	annotated []annotation
	// selfAttributes collects a class's __static_attributes__.
	selfAttributes []string
}

type symbolFlags uint16

const (
	used symbolFlags = 1 << iota
	bound
	parameter
	declaredGlobal
	declaredNonlocal
	annotatedName
	loopVariable // of a comprehension
	// captured variables live in cells.
	captured
	// deleted variables can become unbound again, so every read checks.
	deleted
	// volatile variables are targets of :=, which can change them in the middle of an expression.
	volatile
)

type symbol struct {
	name  string
	flags symbolFlags
	scope *scope
	// declaration is the global or nonlocal statement.
	declaration syntax.Node
	// variable is the symbol that owns the register or cell, or nil for a name in a namespace.
	variable *symbol

	register int32
	// assigned is set while the code being generated is sure to have bound the variable.
	assigned bool
}

func (s *symbol) is(flags symbolFlags) bool { return s.flags&flags != 0 }

// The hidden cells. A name with a dot cannot clash with the script's own.
const (
	classCell     = "__class__"
	classDictCell = "__classdict__"
	// annotatedCell is the set of the conditional annotations that have been reached.
	annotatedCell  = ".annotated"
	typeParamsName = ".type_params"
)

func (s *scope) isInline() bool { return s.kind >= comprehensionScope }

func (s *scope) module() *scope {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func (s *scope) hasNamespace() bool { return s.kind <= classScope }

func (s *scope) isComprehension() bool {
	return s.kind == comprehensionScope || s.kind == generatorScope
}

// symbol returns the entry for a mangled name, adding it if need be.
func (s *scope) symbol(name string) *symbol {
	sym := s.symbols[name]
	if sym == nil {
		sym = &symbol{name: name, scope: s}
		if s.symbols == nil {
			s.symbols = map[string]*symbol{}
		}
		s.symbols[name] = sym
		s.ordered = append(s.ordered, sym)
	}
	return sym
}

// viewOf returns the scope that answers for a name: type parameters aside, their scope is its parent.
func (s *scope) viewOf(name string) *scope {
	for s.kind == typeParamScope && s.symbols[name] == nil {
		s = s.parent
	}
	return s
}

// visibleClass returns the class whose namespace an annotation scope reads first, or nil.
func (s *scope) visibleClass() *scope {
	if s.kind != annotationScope {
		return nil
	}
	for s.kind == annotationScope || s.kind == typeParamScope {
		s = s.parent
	}
	if s.kind != classScope {
		return nil
	}
	return s
}

func (s *scope) hiddenCell(name string) *symbol {
	for _, sym := range s.hidden {
		if sym.name == name {
			return sym
		}
	}
	return nil
}

// needHiddenCell returns a hidden cell, adding it if need be.
func (s *scope) needHiddenCell(name string) *symbol {
	sym := s.hiddenCell(name)
	if sym == nil {
		sym = &symbol{name: name, scope: s, flags: bound | captured}
		sym.variable = sym
		s.hidden = append(s.hidden, sym)
	}
	return sym
}

// enclosingVariable finds the variable that a name means in the scopes around s, or nil for a global.
func (s *scope) enclosingVariable(name string) *symbol {
	for outer := s.parent; outer != nil; outer = outer.parent {
		if outer.hasNamespace() {
			if outer.kind == classScope && (name == classCell || name == classDictCell) {
				return outer.needHiddenCell(name)
			}
			continue
		}
		switch sym := outer.symbols[name]; {
		case sym == nil:
		case sym.is(declaredGlobal):
			return nil
		case sym.is(bound) && !sym.is(declaredNonlocal):
			return sym
		}
	}
	return nil
}

// resolve decides what each name of a scope refers to, once all scopes are known.
func (c *compiler) resolve(s *scope) {
	for _, sym := range s.ordered {
		if !c.spend(0) { // each name may be sought through thousands of scopes
			return
		}
		switch {
		case sym.is(declaredGlobal):
			// The module's own code then means the global too, even when exec gives it locals.
			if own := s.module().symbols[sym.name]; own != nil {
				own.flags |= declaredGlobal
			}
		case sym.is(bound) && !sym.is(declaredNonlocal):
			if !s.hasNamespace() {
				sym.variable = sym
			}
		default:
			sym.variable = s.enclosingVariable(sym.name)
			if sym.variable == nil && sym.is(declaredNonlocal) {
				c.fail(sym.declaration, "no binding for nonlocal '%s' found", sym.name)
			}
			if sym.variable == nil {
				continue
			}
			if sym.variable.scope.kind == typeParamScope && sym.is(declaredNonlocal) {
				c.fail(sym.declaration, "nonlocal binding not allowed for type parameter '%s'", sym.name)
			}
			if sym.variable.scope.home != s.home {
				sym.variable.flags |= captured
			}
		}
	}
	if class := s.visibleClass(); class != nil {
		class.needHiddenCell(classDictCell)
	}
}
