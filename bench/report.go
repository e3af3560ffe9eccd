package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
)

const absent = "–"

// ratio sets a figure of ours against another. theirs is zero if it was not measured.
type ratio struct {
	name         string
	ours, theirs float64
}

func (r ratio) value() float64 { return r.ours / r.theirs }

func (r ratio) against(name string) ratio { return ratio{name, r.ours, r.theirs} }

// meanOf takes the geometric mean of each side.
func meanOf(name string, ratios []ratio) ratio {
	if len(ratios) == 0 {
		return ratio{name: name}
	}
	var ours, theirs float64
	for _, r := range ratios {
		ours, theirs = ours+math.Log(r.ours), theirs+math.Log(r.theirs)
	}
	count := float64(len(ratios))
	return ratio{name, math.Exp(ours / count), math.Exp(theirs / count)}
}

func worstOf(ratios []ratio) ratio {
	if len(ratios) == 0 {
		return ratio{name: "none"}
	}
	return slices.MaxFunc(ratios, func(a, b ratio) int { return cmp.Compare(a.value(), b.value()) })
}

func factor(r float64) string {
	if 0 < r && r < 0.1 {
		return fmt.Sprintf("1/%.0f", 1/r)
	}
	return fmt.Sprintf("%.2f×", r)
}

func seconds(s float64) string { return scaled(s*1e6, "µs", "ms", "s") }

func size(bytes float64) string { return scaled(bytes/1e3, "KB", "MB", "GB") }

// scaled gives three digits, in the fitting one of units that grow a thousandfold.
func scaled(amount float64, units ...string) string {
	for amount >= 999.5 && len(units) > 1 {
		amount, units = amount/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", amount, units[0])
}

// report holds the cells of the tables.
type report struct {
	setting                             string
	summary, untuned, outside, programs [][]string
}

func (r *report) compare(measure string, unit func(float64) string, figures ratio) {
	cells := []string{measure, absent, absent, absent}
	if figures.ours > 0 {
		cells[1] = unit(figures.ours)
	}
	if figures.theirs > 0 {
		cells[2], cells[3] = figures.name+": "+unit(figures.theirs), factor(figures.value())
	}
	r.summary = append(r.summary, cells)
}

func (r *report) markdown() string {
	return r.setting + "\n" +
		table(r.summary, "Measure", "sandboa", "Against", "Ratio") +
		table(r.untuned, "Untuned program", "CPython", "As a library", "In the binary") +
		table(r.outside, "Outside program", "CPython", "As a library") +
		table(r.programs, "Tuned program", "sandboa", "CPython", "Ratio", "Monty", "Ratio")
}

func table(rows [][]string, heading ...string) string {
	if len(rows) == 0 {
		return ""
	}
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	text := "\n" + line(heading) + "|---" + strings.Repeat("|--:", len(heading)-1) + "|\n"
	for _, cells := range rows {
		text += line(cells)
	}
	return text
}

const startMarker, endMarker = "<!-- bench: start -->\n", "<!-- bench: end -->"

// updateDocument replaces what stands between a file's markers.
func updateDocument(path, tables string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(text), startMarker)
	_, after, found := strings.Cut(rest, endMarker)
	if !found {
		return fmt.Errorf("%s needs a line %s and, after it, %s", path, strings.TrimSpace(startMarker), endMarker)
	}
	return os.WriteFile(path, []byte(before+startMarker+tables+endMarker+after), 0o644)
}
