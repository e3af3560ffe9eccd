package syntax

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the answers in testdata/*.jsonl by asking CPython")

// readTable reads lines of [mode, source, CPython's answer].
func readTable(tb testing.TB, name string) (samples []sample, answers []string) {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name + ".jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var row [3]string
		if err := json.Unmarshal(line, &row); err != nil {
			tb.Fatal(err)
		}
		samples, answers = append(samples, sample{row[0], row[1]}), append(answers, row[2])
	}
	return samples, answers
}

func writeTable(t *testing.T, name string, samples []sample, answers []string) {
	t.Helper()
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	for i, s := range samples {
		if err := encoder.Encode([]string{s.mode, s.source, answers[i]}); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile("testdata/"+name+".jsonl", data.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestRecordedAnswers(t *testing.T) {
	for _, name := range []string{"valid", "invalid", "annotations"} {
		t.Run(name, func(t *testing.T) {
			samples, answers := readTable(t, name)
			if *update {
				answers = askCPython(t, samples)
				writeTable(t, name, samples, answers)
			}
			for i, s := range samples {
				if got := answer(s); got != answers[i] {
					t.Errorf("%s %.200q:\n%s", s.mode, s.source, difference(got, answers[i]))
				}
			}
		})
	}
}
