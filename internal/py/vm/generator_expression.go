package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// A generator expression that goes straight into sum, any, join or their like is reused once that returns.
// The invariant: nothing but the call's register ever referred to it. Builtin.Drains promises that for the
// callee, and Code.wasViewed rules out a frame object, which would show the generator's variables.

// generatorExpression is one allocation for what never exists apart.
type generatorExpression struct {
	generator
	function Function
	cells    [3]*object.Cell
}

func (m *machine) makeGenerator(f *frame, in *compile.Instr) error {
	code := f.code.child(m.t, in.C)
	g := code.spareGenerator
	if code.spareGenerator = nil; g == nil {
		g = newGeneratorExpression(m.t, code)
	}
	fn := g.function
	fn.globals = f.globals
	for i, operand := range code.Captures {
		fn.closure[i] = f.cell(operand)
	}
	g.frame = m.newFrame(fn)
	g.frame.back = nil
	g.frame.regs[0].Unbind()
	state := g.frame.regs[code.Adopted.IndexA():][:code.Adopted.IndexC()]
	for i, v := range f.regs[in.IndexB():][:len(state)] {
		state[i] = v
	}
	g.isLent = in.X != 0 && drains(f.regs[in.IndexA()-uint32(in.X):][:in.X], int(in.N))
	return f.set(in.A, object.Ref(g), nil)
}

func newGeneratorExpression(t *thread, code *Code) *generator {
	t.Note(suspendedSize + functionSize + 8*len(code.Captures))
	block := new(generatorExpression)
	block.generator.function, block.generator.code, block.function.code = &block.function, code, code
	if n := len(code.Captures); n <= len(block.cells) {
		block.function.closure = block.cells[:n]
	} else {
		block.function.closure = make([]*object.Cell, n)
	}
	return &block.generator
}

// drains reports whether a call only iterates the first of so many arguments. callee may be followed by a receiver.
func drains(callee []value, arguments int) bool {
	hasReceiver := len(callee) == 2 && callee[1].Present()
	switch c := callee[0].Object().(type) {
	case *object.Builtin:
		return arguments <= int(c.Drains) && hasReceiver == (c.Kind == object.KindMethod)
	case *object.Type:
		return arguments == 1 && !hasReceiver && c.Has(object.Drains)
	}
	return false
}

func (*machine) dropGenerator(f *frame, in *compile.Instr) error {
	g, ok := f.regs[in.IndexA()].Object().(*generator)
	if !ok || !g.isLent || g.code.wasViewed {
		return nil
	}
	if g.frame != nil {
		g.frame.release()
	}
	g.frame, g.isLent, g.code.spareGenerator = nil, false, g
	return nil
}
