package vm

import (
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// bind returns a frame for fn with the arguments in its registers. self, unless it is absent, comes first.
func (m *machine) bind(fn *Function, self value, args []value, names []*object.Str) (*frame, error) {
	f, code, given := m.newFrame(fn), fn.code, len(args)-len(names)
	if self.Present() {
		given++
	}
	if given <= code.Positional && code.bindsSimply {
		first := 0
		if self.Present() {
			f.regs[0], first = self, 1
		}
		for i := first; i < given; i++ { // faster than copy for so few
			f.regs[i] = args[i-first]
		}
		if len(names) == 0 && given == len(code.parameters) || fn.bindRest(f.regs, given, args[given-first:], names) {
			return f, nil
		}
	}
	if code.collectsSimply && len(names) == 0 && given >= code.Positional && given <= maxSimpleParameters && (self.Absent() || code.Positional > 0) {
		fn.bindCollecting(m.t, f.regs, self, args)
		return f, nil
	}
	for i := range code.parameters {
		f.regs[i].Unbind()
	}
	scope := m.t.OpenScope()
	err := fn.bindArguments(m.t, f.regs, self, args, names)
	m.t.CloseScope(scope)
	if err != nil {
		f.release()
		return nil, err
	}
	return f, nil
}

// bindCollecting binds enough positional arguments to a function with *args and no keyword-only parameters.
func (fn *Function) bindCollecting(t *thread, regs []value, self value, args []value) {
	next := 0
	if self.Present() {
		regs[0], next = self, 1
	}
	for ; next < fn.code.Positional; next++ {
		regs[next], args = args[0], args[1:]
	}
	regs[next] = object.Ref(t.BuildTuple(args))
	if fn.code.VarKeywords {
		regs[next+1] = object.Ref(t.NewLooseDict())
	}
}

// maxSimpleParameters lets one word record which parameters have been given.
const maxSimpleParameters = 64

// bindRest binds keywords and defaults to the parameters after the given positional ones. It reports false for a wrong call.
func (fn *Function) bindRest(regs []value, given int, keywords []value, names []*object.Str) bool {
	code := fn.code.program
	params := code.parameters
	var named uint64
	for k, name := range names {
		first := max(given, code.PositionalOnly)
		i := slices.Index(params[first:], name) // one script's names are the same objects
		if i < 0 {
			i = slices.IndexFunc(params[first:], func(param *object.Str) bool { return param.String() == name.String() })
		}
		if i < 0 || named>>uint(first+i)&1 != 0 {
			return false
		}
		regs[first+i], named = keywords[k], named|1<<uint(first+i)
	}
	defaults := fn.defaultValues()
	for i := given; i < len(params); i++ {
		switch d := i - code.Positional + len(defaults); {
		case named>>uint(i)&1 != 0:
		case uint(d) < uint(len(defaults)):
			regs[i] = defaults[d]
		case d < 0 || fn.keywordDefaults == nil:
			return false
		default:
			if regs[i] = fn.keywordDefaults.GetStr(params[i]); regs[i].Absent() {
				return false
			}
		}
	}
	return true
}

func (fn *Function) bindArguments(t *thread, regs []value, self value, args []value, names []*object.Str) error {
	code := fn.code
	positional, keywordValues := args[:len(args)-len(names)], args[len(args)-len(names):]
	given, extra := 0, 0
	if self.Present() && code.Positional > 0 {
		regs[0], given, self = self, 1, value{}
	}
	for ; given < code.Positional && len(positional) > 0; given++ {
		regs[given], positional = positional[0], positional[1:]
	}
	if extra = len(positional); self.Present() {
		extra++
	}

	next := code.Positional + code.KeywordOnly
	if code.VarArgs && self.Absent() && extra <= maxSimpleParameters {
		regs[next] = t.NewTuple(positional...)
		t.Keep(regs[next])
		next++
	} else if code.VarArgs {
		rest, err := t.NewTupleLen(extra)
		if err != nil {
			return err
		}
		if copy(rest.Items[extra-len(positional):], positional); self.Present() {
			rest.Items[0] = self
		}
		regs[next] = object.Ref(rest)
		next++
	}
	var kwargs *object.Dict
	if code.VarKeywords {
		kwargs = t.NewShortDict(min(len(names), maxSimpleParameters))
		t.Keep(object.Ref(kwargs))
		regs[next] = object.Ref(kwargs)
	}
	for i, name := range names {
		if err := fn.bindKeyword(t, regs, kwargs, name, keywordValues[i], names); err != nil {
			return err
		}
	}
	if extra > 0 && !code.VarArgs {
		return fn.tooManyPositional(regs, given+extra)
	}
	if given == len(code.parameters) {
		return nil
	}
	return fn.bindDefaults(regs, given)
}

func (fn *Function) bindKeyword(t *thread, regs []value, kwargs *object.Dict, name *object.Str, v value, all []*object.Str) error {
	code := fn.code
	params := code.Variables[:code.Positional+code.KeywordOnly]
	if err := t.Spend(len(params)); err != nil {
		return err
	}
	for i := code.PositionalOnly; i < len(params); i++ {
		if params[i].Name != name.String() {
			continue
		}
		if regs[i].Present() {
			return object.TypeErrorf("%s() got multiple values for argument '%s'", fn.QualName(), name)
		}
		regs[i] = v
		return nil
	}
	if kwargs != nil {
		return kwargs.SetStr(t, name, v)
	}
	var misused, known []string
	for i, param := range params {
		if i >= code.PositionalOnly {
			known = append(known, param.Name)
			continue
		}
		if err := t.Spend(len(all)); err != nil {
			return err
		}
		for _, keyword := range all {
			if keyword.String() == param.Name {
				misused = append(misused, param.Name)
			}
		}
	}
	if len(misused) > 0 {
		return object.TypeErrorf("%s() got some positional-only arguments passed as keyword arguments: '%s'", fn.QualName(), object.JoinQuoted(misused, ", "))
	}
	return object.UnexpectedKeyword(fn.QualName(), name.String(), known)
}

func (fn *Function) defaultValues() []value {
	if fn.defaults == nil {
		return nil
	}
	return fn.defaults.Items
}

func (fn *Function) bindDefaults(regs []value, given int) error {
	code, defaults := fn.code, fn.defaultValues()
	var missing []string
	for i := given; i < code.Positional; i++ {
		switch d := i - (code.Positional - len(defaults)); {
		case regs[i].Present():
		case d >= 0:
			regs[i] = defaults[d]
		default:
			missing = append(missing, code.Variables[i].Name)
		}
	}
	if missing != nil {
		return fn.missingArguments("positional", missing)
	}
	for i := code.Positional; i < code.Positional+code.KeywordOnly; i++ {
		if regs[i].Absent() && fn.keywordDefaults != nil {
			regs[i] = fn.keywordDefaults.GetStr(code.parameters[i])
		}
		if regs[i].Absent() {
			missing = append(missing, code.Variables[i].Name)
		}
	}
	if missing != nil {
		return fn.missingArguments("keyword-only", missing)
	}
	return nil
}

func (fn *Function) missingArguments(kind string, names []string) error {
	last := len(names) - 1
	list := "'" + names[last] + "'"
	if others := "'" + object.JoinQuoted(names[:last], "', '") + "'"; last == 1 {
		list = others + " and " + list
	} else if last > 1 {
		list = others + ", and " + list
	}
	return object.TypeErrorf("%s() missing %s: %s", fn.QualName(), object.Plural(len(names), "required "+kind+" argument"), list)
}

func (fn *Function) tooManyPositional(regs []value, given int) error {
	code := fn.code
	takes := object.Plural(code.Positional, "positional argument")
	if optional := len(fn.defaultValues()); optional > 0 {
		takes = fmt.Sprintf("from %d to %d positional arguments", code.Positional-optional, code.Positional)
	}
	keywordOnly := 0
	for _, v := range regs[code.Positional:][:code.KeywordOnly] {
		if v.Present() {
			keywordOnly++
		}
	}
	got := fmt.Sprintf("%d were", given)
	if keywordOnly > 0 {
		got = fmt.Sprintf("%s (and %s) were", object.Plural(given, "positional argument"), object.Plural(keywordOnly, "keyword-only argument"))
	} else if given == 1 {
		got = "1 was"
	}
	return object.TypeErrorf("%s() takes %s but %s given", fn.QualName(), takes, got)
}
