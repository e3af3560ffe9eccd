package syntax

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/py/support/budget"

	"github.com/sandboa/sandboa/internal/testing/cpythontest"
)

// sample is a source and the mode to compile it in, or "annotation" to unparse it.
type sample struct{ mode, source string }

// askCPython returns what testdata/oracle.py says of each sample.
func askCPython(t *testing.T, samples []sample) []string {
	t.Helper()
	var input bytes.Buffer
	for _, s := range samples {
		if err := json.NewEncoder(&input).Encode([]string{s.mode, s.source}); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), cpythontest.Path(t), "testdata/oracle.py")
	cmd.Stdin, cmd.Stderr = &input, os.Stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	answers := make([]string, len(samples))
	decoder := json.NewDecoder(bytes.NewReader(output))
	for i := range answers {
		if err := decoder.Decode(&answers[i]); err != nil {
			t.Fatal(err)
		}
	}
	return answers
}

func unlimited() *budget.Budget { return budget.New(budget.Limits{}) }

// answer is this package's counterpart of testdata/oracle.py.
func answer(s sample) string {
	mode := map[string]Mode{"exec": Exec, "eval": Eval, "single": Single, "annotation": Eval}[s.mode]
	module, err := Parse(s.source, mode, unlimited())
	if e, ok := errors.AsType[*Error](err); ok {
		return fmt.Sprintf("%s %d:%d-%d:%d %s", e.Kind, e.Line, e.Col, e.EndLine, e.EndCol, e.Msg)
	} else if err != nil {
		return err.Error()
	}
	var tree any = module.Body
	if mode == Eval {
		value := module.Body[0].(*ExprStmt).Value
		if s.mode == "annotation" {
			return unparsed(value)
		}
		tree = value
	}
	var out strings.Builder
	dump(&out, reflect.ValueOf(tree))
	return out.String()
}

func dump(out *strings.Builder, v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() {
			out.WriteString("None")
		} else {
			dump(out, v.Elem())
		}
	case reflect.Slice:
		out.WriteString("[")
		for i := range v.Len() {
			if i > 0 {
				out.WriteString(" ")
			}
			dump(out, v.Index(i))
		}
		out.WriteString("]")
	case reflect.Struct:
		dumpNode(out, v)
	case reflect.String:
		fmt.Fprintf(out, "'%x", v.String())
	case reflect.Bool:
		out.WriteString("1")
	default:
		fmt.Fprintf(out, "%d", v.Interface())
	}
}

func dumpNode(out *strings.Builder, node reflect.Value) {
	out.WriteString("(" + strings.ToLower(strings.TrimSuffix(node.Type().Name(), "Stmt")))
	if n, ok := node.Interface().(Node); ok {
		pos := n.Position()
		fmt.Fprintf(out, " %d %d %d %d", pos.Line, pos.Col, pos.EndLine, pos.EndCol)
	}
	fields := slices.SortedFunc(node.Type().Fields(), func(a, b reflect.StructField) int {
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	for _, field := range fields {
		switch value := node.FieldByIndex(field.Index); {
		case field.Type == reflect.TypeFor[any]():
			out.WriteString(" value=" + dumpConstant(value.Interface()))
		case !field.Anonymous && !value.IsZero():
			out.WriteString(" " + strings.ToLower(field.Name) + "=")
			dump(out, value)
		}
	}
	out.WriteString(")")
}

func dumpConstant(value any) string {
	switch value := value.(type) {
	case int64, *big.Int:
		return fmt.Sprintf("%#x", value)
	case float64:
		return fmt.Sprintf("f%016x", math.Float64bits(value))
	case complex128:
		return fmt.Sprintf("j%016x", math.Float64bits(imag(value)))
	case string:
		return fmt.Sprintf("'%x", value)
	case Bytes:
		return fmt.Sprintf("b%x", value)
	}
	return constantText(value)
}

// difference shows where two long answers part.
func difference(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	from := max(same-120, 0)
	return fmt.Sprintf(" got %.240s\nwant %.240s", got[from:], want[from:])
}
