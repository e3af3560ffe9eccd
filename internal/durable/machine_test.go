package durable_test

import (
	"testing"

	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/subprocess"
)

func TestVariablesSurviveOnAMachine(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	s := newShop(t)
	s.options.Sandbox.Type = "subprocess"
	s.prints("")(s.execute("def f(n): return n + len(rows)\nrows = [await notify(id=1)]\nopen('a.txt', 'w').write('kept')"))
	s.prints("2 ['notified 1'] kept\n")(s.execute("print(f(1), rows, open('a.txt').read())"))
	result, _ := s.execute("await refund(id=1)")
	contains(t, result.Error, "PermissionError")
	s.did("notify1")
}
