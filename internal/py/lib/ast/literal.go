package ast

import (
	"math/big"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/syntax"
	"github.com/sandboa/sandboa/internal/py/vm"
)

func literalEval(t *thread, a []value) (value, error) {
	text, ok := object.As[*object.Str](a[0])
	if !ok {
		evaluate, err := t.ImportFrom(treesModule, "_literal_of_node")
		if err != nil {
			return value{}, err
		}
		return t.Call(evaluate, a[0])
	}
	tree, err := vm.Parse(t, strings.TrimLeft(text.String(), " \t"), "<unknown>", syntax.Eval)
	if err != nil {
		return value{}, err
	}
	return literal(t, tree.Body[0].(*syntax.ExprStmt).Value)
}

// constant returns the value of a syntax.Constant.
func constant(t *thread, c any) value {
	switch c := c.(type) {
	case bool:
		return object.Bool(c)
	case int64:
		return object.Int64(c)
	case *big.Int:
		return t.NewInt(c)
	case float64:
		return object.Float(c)
	case complex128:
		return t.NewComplex(c)
	case string:
		return t.NewStr(strings.Clone(c))
	case syntax.Bytes:
		return t.NewBytes(strings.Clone(string(c)))
	case syntax.Ellipsis:
		return object.Ellipsis
	}
	return object.None
}

func literal(t *thread, e syntax.Expr) (value, error) {
	if err := t.Enter(); err != nil {
		return value{}, err
	}
	defer t.Leave()
	switch e := e.(type) {
	case *syntax.Constant:
		return constant(t, e.Value), nil
	case *syntax.List:
		return collect(t, object.ListType, e.Elts)
	case *syntax.Tuple:
		return collect(t, object.TupleType, e.Elts)
	case *syntax.Set:
		return collect(t, object.SetType, e.Elts)
	case *syntax.Dict:
		return literalDict(t, e)
	case *syntax.Call:
		if name, ok := e.Func.(*syntax.Name); ok && name.ID == "set" && len(e.Args)+len(e.Keywords) == 0 {
			return collect(t, object.SetType, nil)
		}
	case *syntax.BinOp:
		if e.Op == syntax.Add || e.Op == syntax.Sub {
			return literalComplex(t, e)
		}
	}
	return signedNumber(t, e)
}

func collect(t *thread, typ *object.Type, elements []syntax.Expr) (value, error) {
	list, err := t.NewListCap(len(elements))
	for i := 0; i < len(elements) && err == nil; i++ {
		var item value
		if item, err = literal(t, elements[i]); err == nil {
			err = list.Append(t, item)
		}
	}
	if err != nil {
		return value{}, err
	} else if typ == object.ListType {
		return object.Ref(list), t.Tick()
	}
	return t.Call(object.Ref(typ), object.Ref(list))
}

func literalDict(t *thread, e *syntax.Dict) (value, error) {
	d := t.NewDict()
	for i, keyExpr := range e.Keys {
		key, err := literal(t, keyExpr)
		if err != nil {
			return value{}, err
		}
		v, err := literal(t, e.Values[i])
		if err == nil {
			err = d.Set(t, key, v)
		}
		if err != nil {
			return value{}, err
		}
	}
	return object.Ref(d), t.Tick()
}

// literalComplex reads a real number plus or minus an imaginary one.
func literalComplex(t *thread, e *syntax.BinOp) (value, error) {
	left, err := signedNumber(t, e.Left)
	if err != nil {
		return value{}, err
	}
	right, err := number(t, e.Right)
	switch {
	case err != nil:
		return value{}, err
	case left.IsInstance(object.ComplexType) || !right.IsInstance(object.ComplexType):
		return value{}, malformed(t, e)
	case e.Op == syntax.Add:
		return t.Binary(op.Add, left, right)
	}
	return t.Binary(op.Sub, left, right)
}

func signedNumber(t *thread, e syntax.Expr) (value, error) {
	signed, ok := e.(*syntax.UnaryOp)
	if !ok || signed.Op != syntax.UAdd && signed.Op != syntax.USub {
		return number(t, e)
	}
	n, err := number(t, signed.Operand)
	if err != nil || signed.Op == syntax.UAdd {
		return n, err
	}
	return t.Unary(op.Neg, n)
}

func number(t *thread, e syntax.Expr) (value, error) {
	if c, ok := e.(*syntax.Constant); ok {
		switch c.Value.(type) {
		case int64, *big.Int, float64, complex128:
			return constant(t, c.Value), nil
		}
	}
	return value{}, malformed(t, e)
}

func malformed(t *thread, e syntax.Expr) error {
	if e == nil {
		return object.ValueErrorf("malformed node or string: None")
	}
	node, err := exported(t, e)
	if err != nil {
		return err
	}
	return object.ValueErrorf("malformed node or string on line %d: %s", e.Position().Line, t.Describe(node))
}
