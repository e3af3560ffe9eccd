package vm

import (
	"cmp"
	"errors"
	"math/big"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// source is the text that programs were compiled from, kept for tracebacks.
type source struct {
	object.Header
	filename, text string
	// isLibrary marks a standard module. isShared marks one whose programs are frozen, for all sessions.
	isLibrary, isShared bool
	mode                syntax.Mode
	reaping             compile.Reaping
	// derived is the size of the names and docstrings that the compiler made of text.
	derived int
}

// program is compiled code with its constants as values. A library module's is shared by all sessions.
type program struct {
	object.Header
	*compile.Code
	// instrs and consts take the place of Instrs and Consts.
	instrs   []instruction
	source   *source
	consts   []value
	children []*program
	// parameters names the positional and keyword-only ones.
	parameters []*object.Str
	// isReplaced is set on what code.replace has made, which compiling the source does not give.
	isReplaced bool
	// guardsYield is set if a generator can be suspended inside `try` or `with`, and so have clean-up to run.
	guardsYield bool
}

// Code is a Python code object: a program with one session's caches.
type Code struct {
	object.Header
	*program
	// consts is the program's, one load nearer.
	consts []value
	sites  []object.Site
	// built holds, by site, the constants that need a session to be made.
	built []value
	inner []*Code
	// share is set for the module of an installed package.
	share *share
	// spare lists the frames of finished calls.
	spare          *frame
	spareGenerator *generator
	// wasViewed is set once any of its frames has had a frame object.
	wasViewed bool
	// inlineArgs is the number of positional arguments that need no binding. It is -1 if there
	// is none, or if the call returns a generator or coroutine.
	inlineArgs int
	// bindsSimply is set if there are few parameters, and neither *args nor **kwargs.
	bindsSimply bool
	// collectsSimply is set if there is *args, and no keyword-only parameter.
	collectsSimply bool
	// The registers in this range must be unbound when a call starts.
	firstCleared, endCleared int
	tally                    tally
}

const codeSize = 200

// Compile compiles a script. Syntax errors come back as exceptions.
func Compile(t *thread, text, filename string, options compile.Options) (*Code, error) {
	if err := t.Charge(len(text)); err != nil {
		return nil, err
	}
	src := &source{filename: filename, text: text}
	options.Warn = func(w syntax.Warning) error { return src.warn(t, w) }
	p, err := compileProgram(t, src, options)
	if err != nil {
		return nil, err
	}
	code := newCode(t, p)
	t.Keep(object.Ref(code))
	return code, t.Tick()
}

// warn issues a SyntaxWarning. A filter that makes it an error makes it a SyntaxError.
func (src *source) warn(t *thread, w syntax.Warning) error {
	issue, err := t.ImportFrom("warnings", "warn_explicit")
	if err == nil {
		_, err = t.Call(issue, t.NewStr(w.Msg), object.Ref(object.SyntaxWarning), t.NewStr(src.filename), object.Int(int(w.Line)))
	}
	if object.Matches(err, object.SyntaxWarning) {
		return syntax.NewError(src.text, w.Pos, w.Msg)
	}
	return err
}

func compileProgram(t *thread, src *source, options compile.Options) (*program, error) {
	compiled, err := compile.Compile(src.text, options, &t.Budget)
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		err = syntaxError(t, mistake, src.filename)
		if e := object.Catch(err); e != nil && options.Mode == syntax.Exec {
			if keyword := syntax.MisspeltKeyword(src.text, mistake, &t.Budget); keyword != "" {
				e.With("misspelt", t.NewStr(keyword))
			}
		}
		return nil, err
	} else if err != nil {
		return nil, err
	}
	src.mode, src.reaping = options.Mode, options.Reaping
	p, _, err := linkProgram(t, src, compiled)
	return p, err
}

// linkProgram also returns the size of the program, without its source's text.
func linkProgram(t *thread, src *source, compiled *compile.Code) (*program, int, error) {
	src.derived = compiled.Derived
	if src.isShared {
		src.Freeze()
	}
	defer t.ReleaseTo(t.Reserved())
	l := linker{t: t, source: src, strs: map[string]*object.Str{}}
	l.reserve(src.derived)
	p := l.link(compiled)
	return p, l.size, l.err
}

// Parse returns the tree of a source, or raises SyntaxError. The tree's memory stays reserved until the native call returns.
func Parse(t *thread, text, filename string, mode syntax.Mode) (*syntax.Module, error) {
	tree, err := syntax.Parse(text, mode, &t.Budget)
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, syntaxError(t, mistake, filename)
	}
	return tree, err
}

func syntaxError(t *thread, e *syntax.Error, filename string) error {
	class := object.SyntaxError
	switch e.Kind {
	case syntax.IndentationError:
		class = object.IndentationError
	case syntax.TabError:
		class = object.TabError
	default:
	}
	text := object.None
	if e.Text != "" {
		text = t.NewStr(object.Sanitize(strings.Clone(e.Text)))
	}
	details := t.NewTuple(t.NewStr(filename), object.Int(e.Line), object.Int(e.Col), text, object.Int(e.EndLine), object.Int(e.EndCol))
	return t.Raise(object.Ref(class), t.NewStr(object.Sanitize(e.Msg)), details)
}

// linker turns a compilation's constants into values; equal strings become one object.
type linker struct {
	t      *thread
	source *source
	strs   map[string]*object.Str
	size   int
	// err is the first error of the budget. What is linked after it is incomplete.
	err error
}

// reserve pays for a part of the program, which no walk reaches until it is whole, and reports whether to go on.
func (l *linker) reserve(bytes int) bool {
	l.size += bytes
	if l.err == nil && !l.source.isLibrary {
		l.err = cmp.Or(l.t.Reserve(bytes), l.t.Tick())
	}
	return l.err == nil
}

func (l *linker) link(compiled *compile.Code) *program {
	p := &program{Code: compiled, source: l.source, consts: make([]value, len(compiled.Consts))}
	p.guardsYield = guardsYield(compiled)
	p.instrs, p.Instrs = linkInstructions(p.Instrs), nil
	for i, constant := range compiled.Consts {
		p.consts[i] = l.constant(constant)
	}
	p.Consts = nil
	for _, v := range p.Variables[:p.Positional+p.KeywordOnly] {
		p.parameters = append(p.parameters, l.str(v.Name))
	}
	for _, child := range compiled.Children {
		p.children = append(p.children, l.link(child))
	}
	if l.source.isShared {
		p.Freeze()
	}
	l.reserve(p.size() + len(p.consts)*object.ValueSize)
	return p
}

func (l *linker) str(text string) *object.Str {
	if !l.reserve(0) {
		return object.EmptyStr
	}
	s, ok := l.strs[text]
	if !ok && l.reserve(object.StrSize+len(text)) {
		if l.source.isShared && len(text) > 1 {
			s = object.StaticStr(text)
		} else {
			s = l.t.MakeStr(strings.Clone(text))
		}
		l.strs[text] = s
	}
	return cmp.Or(s, object.EmptyStr)
}

// share freezes a constant of shared code.
func (l *linker) share(o interface {
	object.Object
	Freeze()
}) value {
	if l.source.isShared {
		o.Freeze()
	}
	return object.Ref(o)
}

func (l *linker) constant(constant any) value {
	switch c := constant.(type) {
	case bool:
		return object.Bool(c)
	case int64:
		return object.Int64(c)
	case float64:
		return object.Float(c)
	case string:
		return object.Ref(l.str(c))
	case syntax.Ellipsis:
		return object.Ellipsis
	case complex128:
		return l.share(&object.Complex{C: c})
	case *big.Int:
		l.size += c.BitLen() / 8
		if l.source.isShared {
			return object.StaticInt(c)
		}
		return l.t.NewInt(c)
	case syntax.Bytes:
		l.size += object.StrSize + len(c)
		if l.source.isShared {
			return object.Ref(object.StaticBytes(string(c)))
		}
		return l.t.NewBytes(strings.Clone(string(c)))
	case compile.Tuple:
		if len(c) == 0 {
			return object.Ref(object.EmptyTuple)
		}
		items := make([]value, len(c))
		for i, item := range c {
			items[i] = l.constant(item)
		}
		l.t.Note(len(c) * object.ValueSize)
		l.size += (len(c) + 1) * object.ValueSize
		return l.share(&object.Tuple{Items: items})
	case compile.Keywords:
		k := &keywords{names: make([]*object.Str, len(c))}
		for i, name := range c {
			k.names[i] = l.str(name)
		}
		return l.share(k)
	case *compile.Template:
		tp := &template{Template: c, specs: make([]format.Prepared, len(c.Fields))}
		tp.isPlain = isPlainTemplate(c)
		tp.isBare = len(c.Fields) == 1 && c.Fields[0] == compile.Field{} && c.Tail == ""
		for i, field := range c.Fields {
			tp.specs[i] = format.Prepare(l.t, l.str(field.Spec))
		}
		l.reserve(object.SizeOf(object.Ref(tp)))
		return l.share(tp)
	}
	return object.None
}

// operand is embedded in the objects that only instructions see.
type operand struct{ object.Header }

func (*operand) Type() *object.Type { return object.ObjectType }

// keywords are the names of a call's keyword arguments.
type keywords struct {
	operand
	names []*object.Str
}

func (k *keywords) Walk(w *object.Walker) {
	w.Add(32 + 8*len(k.names))
	object.Visit(w, k.names...)
}

func (p *program) size() int {
	return 352 + instructionSize*len(p.instrs) + 16*(cap(p.Notes)+cap(p.Free)) + 32*cap(p.Variables) +
		8*(cap(p.Handlers)+cap(p.Children)+cap(p.children)+cap(p.parameters)) + 4*(cap(p.Sites)+cap(p.Captures))
}

func (p *program) Type() *object.Type { return object.CodeType }

func (p *program) Walk(w *object.Walker) {
	w.Add(p.size())
	w.Items(p.consts)
	object.Visit(w, p.children...)
	object.Visit(w, p.parameters...)
	if w.First(&p.source.Header) {
		w.Add(len(p.source.text) + len(p.source.filename) + p.source.derived)
	}
}

func newCode(t *thread, p *program) *Code {
	t.Note(codeSize)
	c := &Code{program: p, consts: p.consts, inlineArgs: -1}
	c.collectsSimply = p.VarArgs && p.KeywordOnly == 0
	c.bindsSimply = !p.VarArgs && !p.VarKeywords && len(p.parameters) <= maxSimpleParameters
	if !p.VarArgs && !p.VarKeywords && p.KeywordOnly == 0 && p.Kind == compile.Plain {
		c.inlineArgs = p.Positional
	}
	c.firstCleared, c.endCleared = p.Positional, p.Locals
	return c
}

// prepare makes the caches, which code that never runs does without.
func (c *Code) prepare(t *thread) {
	t.Note(len(c.Sites) * object.SiteSize)
	c.sites = make([]object.Site, len(c.Sites))
	for i, constant := range c.Sites {
		c.sites[i].Name, _ = c.consts[constant].Object().(*object.Str)
	}
}

func (c *Code) child(t *thread, i int32) *Code {
	if c.inner == nil {
		t.Note(8 * len(c.children))
		c.inner = make([]*Code, len(c.children))
	}
	if c.inner[i] == nil {
		c.inner[i] = newCode(t, c.children[i])
		c.inner[i].share = c.share
	}
	return c.inner[i]
}

func (c *Code) str(constant int32) *object.Str { return object.Self[*object.Str](c.consts[constant]) }

// Walk implements object.Object.
func (c *Code) Walk(w *object.Walker) {
	w.Add(codeSize + len(c.sites)*object.SiteSize + 8*len(c.inner))
	c.spare, c.spareGenerator = nil, nil
	for i := range c.sites {
		c.sites[i].Forget()
	}
	w.Items(c.built)
	object.Visit(w, c.program)
	object.Visit(w, c.inner...)
	if c.share != nil && w.First(&c.share.Header) {
		w.Add(c.share.size)
	}
}

// Name implements object.CodeInfo.
func (c *Code) Name() string { return c.program.Name }

// Filename implements object.CodeInfo.
func (c *Code) Filename() string { return c.source.filename }

// IsLibrary implements object.CodeInfo.
func (c *Code) IsLibrary() bool { return c.source.isLibrary }

// IsCoroutine reports whether running the code gives a coroutine, as a module with top-level await does.
func (c *Code) IsCoroutine() bool { return c.Kind == compile.Coroutine }

// SourceLine implements object.CodeInfo.
func (c *Code) SourceLine(number int) string {
	// A traceback is written even when the budget is spent, so the way to a distant line must be quick.
	const stride = 4096
	text := c.source.text
	for len(text) > stride {
		passed := strings.Count(text[:stride], "\n")
		if passed >= number-1 {
			break
		}
		text, number = text[stride:], number-passed
	}
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return object.Sanitize(strings.TrimRight(line, "\r\n"))
		}
	}
	return ""
}

// SourceText returns the whole text that the code is a part of.
func (c *Code) SourceText() string { return c.source.text }

// VariableNames implements object.CodeInfo.
func (c *Code) VariableNames() (names []string) {
	for _, v := range c.Variables {
		names = append(names, v.Name)
	}
	return slices.DeleteFunc(append(names, c.Free...), isHiddenName)
}

func isHiddenName(name string) bool { return name[0] == '.' }
