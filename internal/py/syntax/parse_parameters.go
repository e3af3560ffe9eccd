package syntax

// parameterList is the state of a def's or a lambda's parameters while they are parsed.
type parameterList struct {
	Arguments
	closer   tokenKind
	seenStar bool
}

func (l *parameterList) isLambda() bool { return l.closer == tokColon }

// parameters parses up to and including closer, which is ":" for a lambda and ")" for a def.
func (p *parser) parameters(closer tokenKind) *Arguments {
	list := &parameterList{closer: closer}
	for p.kind != closer {
		ok := false
		switch {
		case list.KwArg != nil:
			p.diagnoseAfterKwArg(list)
		case p.kind == tokName:
			ok = p.namedParameter(list)
		case p.kind == tokSlash:
			ok = p.slashParameter(list)
		case p.kind == tokStar:
			ok = p.starParameter(list)
		case p.accept(tokDoubleStar):
			list.KwArg = p.variadicParameter(list, (*parser).expression, "keyword")
			ok = list.KwArg != nil
		case p.kind == tokLParen:
			p.diagnoseParenthesizedParameters(list)
		}
		if !ok || p.kind != closer && !p.accept(tokComma) {
			return nil
		}
	}
	p.next()
	return &list.Arguments
}

func (p *parser) parameter(list *parameterList, annotation rule) *Arg {
	start := p.at
	arg := &Arg{Arg: p.identifier()}
	if arg.Arg == "" {
		return nil
	}
	if !list.isLambda() {
		arg.Annotation = p.optionalAfter(tokColon, annotation)
	}
	arg.Pos = p.since(start)
	return arg
}

func (p *parser) atParameterEnd(list *parameterList) bool {
	return p.kind == tokComma || p.kind == list.closer
}

func (p *parser) namedParameter(list *parameterList) bool {
	arg := p.parameter(list, (*parser).expression)
	if p.kind == tokAssign && (p.peek() == tokComma || p.peek() == tokRParen) {
		p.diagnose(p.here(), "expected default value expression")
	}
	value := p.optionalAfter(tokAssign, (*parser).expression)
	switch {
	case list.seenStar:
		list.KwOnlyArgs, list.KwDefaults = append(list.KwOnlyArgs, arg), append(list.KwDefaults, value)
		return true
	case value != nil:
		list.Defaults = append(list.Defaults, value)
	case list.Defaults != nil:
		if p.atParameterEnd(list) {
			p.diagnose(arg.Pos, "parameter without a default follows parameter with a default")
		}
		return false
	}
	list.Args = append(list.Args, arg)
	return true
}

func (p *parser) slashParameter(list *parameterList) bool {
	switch {
	case list.seenStar:
		p.diagnose(p.here(), "/ must be ahead of *")
	case list.PosOnlyArgs != nil:
		p.diagnose(p.here(), "/ may appear only once")
	case list.Args == nil:
		if p.peek() == tokComma {
			p.diagnose(p.here(), "at least one argument must precede /")
		}
	default:
		if p.next(); p.kind == tokStar {
			p.diagnose(p.here(), "expected comma between / and *")
		}
		list.PosOnlyArgs, list.Args = list.Args, nil
		return true
	}
	return false
}

func (p *parser) starParameter(list *parameterList) bool {
	star := p.here()
	if list.seenStar {
		if p.diagnosing && p.accept(tokStar) &&
			(p.kind == tokComma || p.parameter(list, (*parser).expression) != nil && p.atParameterEnd(list)) {
			p.diagnose(star, "* argument may appear only once")
		}
		return false
	}
	p.next()
	list.seenStar = true
	if !p.atParameterEnd(list) {
		list.VarArg = p.variadicParameter(list, (*parser).starExpression, "positional")
		return list.VarArg != nil
	}
	if p.kind == tokComma && p.peek() != list.closer && p.peek() != tokDoubleStar {
		return true
	}
	if p.accept(tokComma); list.isLambda() {
		star = p.furthest().Pos
	}
	p.diagnose(star, "named arguments must follow bare *")
	return false
}

func (p *parser) variadicParameter(list *parameterList, annotation rule, what string) *Arg {
	arg := p.parameter(list, annotation)
	if arg != nil && p.kind == tokAssign {
		p.diagnose(p.here(), "var-%s argument cannot have default value", what)
	}
	return arg
}

func (p *parser) diagnoseAfterKwArg(list *parameterList) {
	const msg = "arguments cannot follow var-keyword argument"
	if p.kind == tokStar || p.kind == tokDoubleStar || p.kind == tokSlash {
		p.diagnose(p.here(), msg)
	} else if p.diagnosing && p.kind == tokName {
		p.diagnose(p.parameter(list, (*parser).expression).Pos, msg)
	}
}

func (p *parser) diagnoseParenthesizedParameters(list *parameterList) {
	if !p.diagnosing || list.seenStar || list.PosOnlyArgs != nil || list.Defaults != nil {
		return
	}
	start := p.at
	p.next()
	for p.parameter(list, (*parser).expression) != nil && p.accept(tokComma) {
	}
	if p.at > start+1 && p.accept(tokRParen) {
		what := "Function"
		if list.isLambda() {
			what = "Lambda expression"
		}
		p.diagnose(p.since(start), "%s parameters cannot be parenthesized", what)
	}
}

// typeParams parses any bracketed type parameters, or gives the bracket back.
func (p *parser) typeParams() []*TypeParam {
	mark := p.at
	if !p.accept(tokLBracket) {
		return nil
	}
	if p.kind == tokRBracket {
		p.diagnose(p.upToFurthest(p.here()), "Type parameter list cannot be empty")
	}
	var params []*TypeParam
	for param := p.typeParam(); param != nil; param = p.typeParam() {
		params = append(params, param)
		more := p.accept(tokComma)
		if p.accept(tokRBracket) {
			return params
		}
		if !more {
			break
		}
	}
	p.rewind(mark)
	return nil
}

func (p *parser) typeParam() *TypeParam {
	start := p.at
	param, defaultValue, kindName := &TypeParam{}, (*parser).expression, ""
	if p.accept(tokStar) {
		param.Kind, defaultValue, kindName = TypeVarTuple, (*parser).starExpression, "TypeVarTuple"
	} else if p.accept(tokDoubleStar) {
		param.Kind, kindName = ParamSpec, "ParamSpec"
	}
	if param.Name = p.identifier(); param.Name == "" {
		return nil
	}
	colon := p.here()
	param.Bound = p.optionalAfter(tokColon, (*parser).expression)
	if param.Bound != nil && param.Kind != TypeVar {
		what := "bound"
		if _, ok := param.Bound.(*Tuple); ok {
			what = "constraints"
		}
		p.diagnose(p.upToFurthest(colon), "cannot use %s with %s", what, kindName)
		return nil
	}
	param.DefaultValue = p.optionalAfter(tokAssign, defaultValue)
	param.Pos = p.since(start)
	return param
}
