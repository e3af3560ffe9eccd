package syntax

// target parses one thing to assign to, as after "for" or "as".
func (p *parser) target() Expr {
	var e Expr
	if p.kind == tokStar {
		e = p.starred((*parser).primary)
	} else {
		e = p.primary()
	}
	if e == nil || invalidTarget(e, true) != nil {
		return nil
	}
	return e
}

// invalidTarget returns the first part of e that cannot be assigned to or deleted.
func invalidTarget(e Expr, allowStar bool) Expr {
	var elts []Expr
	switch e := e.(type) {
	case *Name, *Attribute, *Subscript:
	case *Tuple:
		elts = e.Elts
	case *List:
		elts = e.Elts
	case *Starred:
		if allowStar {
			return invalidTarget(e.Value, true)
		}
		return e
	default:
		return e
	}
	for _, elt := range elts {
		if bad := invalidTarget(elt, allowStar); bad != nil {
			return bad
		}
	}
	return nil
}

func isSingleTarget(e Expr) bool {
	switch e.(type) {
	case *Name, *Attribute, *Subscript:
		return true
	}
	return false
}

func (p *parser) diagnoseTarget(e Expr) {
	if bad := invalidTarget(e, true); bad != nil {
		p.diagnose(bad.Position(), "cannot assign to %s", describe(bad))
	}
}

// diagnoseLoopTarget reads the tokens after "for" as an expression, which takes in the "in" too.
func (p *parser) diagnoseLoopTarget(mark int) {
	if !p.diagnosing {
		return
	}
	p.rewind(mark)
	e := p.starExpressions()
	if e == nil {
		return
	}
	bad := invalidTarget(e, true)
	if compare, ok := bad.(*Compare); ok {
		if bad = nil; compare.Ops[0] == In {
			bad = compare.Left
		}
	}
	if bad != nil {
		p.diagnoseTarget(bad)
	}
}

// describe names a kind of expression in an error message.
func describe(e Expr) string {
	switch e := e.(type) {
	case *Attribute:
		return "attribute"
	case *Subscript:
		return "subscript"
	case *Starred:
		return "starred"
	case *Name:
		return "name"
	case *List:
		return "list"
	case *Tuple:
		return "tuple"
	case *Lambda:
		return "lambda"
	case *Call:
		return "function call"
	case *GeneratorExp:
		return "generator expression"
	case *Yield, *YieldFrom:
		return "yield expression"
	case *Await:
		return "await expression"
	case *ListComp:
		return "list comprehension"
	case *SetComp:
		return "set comprehension"
	case *DictComp:
		return "dict comprehension"
	case *Dict:
		return "dict literal"
	case *Set:
		return "set display"
	case *JoinedStr:
		return "f-string expression"
	case *TemplateStr:
		return "t-string expression"
	case *Compare:
		return "comparison"
	case *IfExp:
		return "conditional expression"
	case *NamedExpr:
		return "named expression"
	case *Constant:
		switch e.Value {
		case nil:
			return "None"
		case true:
			return "True"
		case false:
			return "False"
		case Ellipsis{}:
			return "ellipsis"
		}
		return "literal"
	}
	return "expression"
}
