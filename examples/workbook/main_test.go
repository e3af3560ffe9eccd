package main

import (
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const revenue = "[('East', 720), ('North', 480), ('South', 390)]"

// offer has pip fetch some packages, and makes them the whole index.
func offer(t *testing.T, packages ...string) {
	if os.Getenv("CI") != "true" {
		t.Skip("it downloads packages; set CI=true to run it")
	}
	wheels := t.TempDir()
	arguments := append([]string{"-m", "pip", "download", "--only-binary=:all:", "--dest", wheels}, packages...)
	if output, err := exec.CommandContext(t.Context(), "python3", arguments...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Setenv("PIP_NO_INDEX", "1")
	t.Setenv("PIP_FIND_LINKS", wheels)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

func runIn(t *testing.T, steps ...step) (dir, output string) {
	dir = t.TempDir()
	sales, err := os.ReadFile("sales.xlsx")
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "sales.xlsx"), sales, 0o666)
	}
	var out strings.Builder
	if err == nil {
		err = run(t.Context(), dir, steps, &out)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	return dir, out.String()
}

func TestTheJoinNeedsNoPython(t *testing.T) {
	offer(t, "openpyxl")
	t.Setenv("PATH", t.TempDir())
	_, output := runIn(t, steps[0], step{"list(openpyxl.load_workbook('revenue.xlsx').active.values)[1:]", "revenue.xlsx"})
	if want := strings.Repeat("=> "+revenue+"\n", 2); output != want {
		t.Errorf("got:\n%s\nwant:\n%s", output, want)
	}
}

func TestTheChartIsDrawnAfterTheMove(t *testing.T) {
	offer(t, "openpyxl", "matplotlib")
	dir, output := runIn(t, steps...)
	t.Log(output)
	if !strings.Contains(output, revenue) || !strings.Contains(output, "has moved to real CPython") {
		t.Error("the output lacks the revenue or the move")
	}
	chart, err := os.Open(filepath.Join(dir, "chart.png"))
	if err != nil {
		t.Fatal(err)
	}
	defer chart.Close()
	if _, err := png.Decode(chart); err != nil {
		t.Error(err)
	}
}
