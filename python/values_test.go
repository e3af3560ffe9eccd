package python_test

import (
	"testing"

	"github.com/sandboa/sandboa/python"
)

func TestValuesStayInTheMemoryBudget(t *testing.T) {
	session := open(t, python.Limits{MaxMemory: 4e6})
	run := func(code string, inputs map[string]any) (python.Result, bool) {
		t.Helper()
		result, err := session.Run(t.Context(), python.Request{Code: code, Inputs: inputs})
		if err != nil {
			t.Fatal(err)
		}
		return result, result.Error != nil && result.Error.Type == "MemoryError"
	}
	for _, large := range []any{make([]byte, 5e6), make([]int, 5e5)} {
		if result, full := run("print('ran')", map[string]any{"a": 1, "b": large}); !full || result.Stdout != "" {
			t.Errorf("a large %T gave %+v", large, result)
		}
	}
	if result, _ := run("'a' in globals()", nil); result.Value != "False" {
		t.Errorf("a failed call set an input: %+v", result)
	}
	if result, full := run("for _ in range(8): display(b'GIF89a' + bytes(700_000))", nil); !full || len(result.Images) == 0 {
		t.Errorf("%d images gave %v", len(result.Images), result.Error)
	}
	result, _ := run("class Short(list):\n def __repr__(self): return 'short'\nShort(['x' * 100_000] * 100)", nil)
	if result.Error != nil || result.Value != "short" || result.NotData != "result: there is not enough memory for its JSON" {
		t.Errorf("a large result gave %+v", result)
	}
	if result, _ := run("len(bytes(3_000_000))", nil); string(result.JSON) != "3000000" {
		t.Errorf("memory was not given back: %+v", result)
	}
}
