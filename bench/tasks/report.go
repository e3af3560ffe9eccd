package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// report returns Markdown: a row for each mode, and then what went wrong, the most frequent first.
func report(model string, outcomes []outcome) string {
	var table, troubles strings.Builder
	fmt.Fprintf(&table, "Model: %s\n\n", model)
	table.WriteString("| Tools | Solved | Model calls | Input tokens | Of those, cached | Output tokens | Failed scripts |\n|---|---|---|---|---|---|---|\n")
	for _, mode := range []string{direct, runPython} {
		var sum outcome
		var tried, solved int
		var stops []string
		for _, o := range outcomes {
			if o.Mode != mode {
				continue
			}
			tried++
			if o.Solved {
				solved++
			}
			if o.Stopped != "" {
				stops = append(stops, o.Stopped)
			}
			sum.ModelCalls += o.ModelCalls
			sum.InputTokens += o.InputTokens
			sum.CachedTokens += o.CachedTokens
			sum.OutputTokens += o.OutputTokens
			sum.ScriptErrors = append(sum.ScriptErrors, o.ScriptErrors...)
			sum.CallErrors = append(sum.CallErrors, o.CallErrors...)
		}
		fmt.Fprintf(&table, "| %s | %d of %d | %d | %d | %d | %d | %d |\n",
			mode, solved, tried, sum.ModelCalls, sum.InputTokens, sum.CachedTokens, sum.OutputTokens, len(sum.ScriptErrors))
		troubles.WriteString(tally(mode+", errors of scripts", sum.ScriptErrors))
		troubles.WriteString(tally(mode+", errors of the model's own calls", sum.CallErrors))
		troubles.WriteString(tally(mode+", ended with no answer", stops))
	}
	return table.String() + troubles.String()
}

func tally(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	counts := map[string]int{}
	for _, line := range lines {
		counts[line]++
	}
	byCount := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
	text := "\n" + title + ":\n"
	for _, line := range slices.SortedFunc(maps.Keys(counts), byCount) {
		text += fmt.Sprintf("- %d × %s\n", counts[line], line)
	}
	return text
}
