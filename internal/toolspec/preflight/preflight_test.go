package preflight

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

func check(t *testing.T, code string) []Mistake {
	functions := []protocol.Function{{Name: "lookup"}, {Name: "fetch"}, {Name: "search"}, {Name: "get"}, {Name: "main"}}
	return Check(t.Context(), &protocol.Request{Code: code, Functions: functions}, new(History), func(string) *schema.Schema { return nil })
}

// The programs are read with tools whose names they often use, and with an await, so that none is passed over.
func TestNoWorkingProgramIsRefused(t *testing.T) {
	programs := 0
	err := filepath.WalkDir("../../../testdata", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".py" {
			return err
		}
		code, err := os.ReadFile(path)
		programs++
		for _, m := range check(t, string(code)+"\nawait lookup()\n") {
			t.Errorf("%s:%d: %s", path, m.Line, m.Message)
		}
		return err
	})
	if err != nil || programs < 200 {
		t.Errorf("read %d programs: %v", programs, err)
	}
}

func TestWorkIsBounded(t *testing.T) {
	if found := check(t, strings.Repeat("await lookpu()\n", 10_000)); len(found) != maxMistakes {
		t.Errorf("found %d mistakes", len(found))
	}
	for _, code := range []string{strings.Repeat("1;", 500_000), strings.Repeat("#", maxSourceBytes), strings.Repeat("-", 100_000) + "1"} {
		if found := check(t, code+"\nawait lookpu()"); found != nil {
			t.Errorf("%.10s... was checked", code)
		}
	}
	var history History
	for range 1000 {
		history.Add(strings.Repeat("x = 1\n", 100))
	}
	if held := len(strings.Join(history.current.unread, "")); held > maxUnreadBytes {
		t.Errorf("the history holds %d bytes", held)
	}
}

func TestNoAwaitCostsNoAllocation(t *testing.T) {
	request, history := &protocol.Request{Code: "print(1)", Functions: []protocol.Function{{Name: "f"}}}, new(History)
	if count := testing.AllocsPerRun(10, func() { Check(t.Context(), request, history, nil) }); count > 0 {
		t.Errorf("%v allocations", count)
	}
}
