package main

import (
	_ "embed"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed tasks.txt
var tasksText []byte

// task is a question about the shop.
type task struct {
	name, question string
	// answer is a number or a name, and changes are all that must be done to the shop.
	answer  string
	changes []string
	// solution is Python that prints the answer. Only tests use it.
	solution string
}

func allTasks() (tasks []task) {
	archive := txtar.Parse(tasksText)
	_, prelude, _ := strings.Cut(string(archive.Comment), "\n\n")
	for _, file := range archive.Files {
		head, solution, _ := strings.Cut(string(file.Data), "\n\n")
		t := task{name: file.Name, solution: prelude + solution}
		for line := range strings.SplitSeq(head, "\n") {
			switch key, value, _ := strings.Cut(line, ": "); key {
			case "question":
				t.question = value
			case "answer":
				t.answer = value
			case "changes":
				t.changes = strings.Split(value, ", ")
			}
		}
		tasks = append(tasks, t)
	}
	return tasks
}

var number = regexp.MustCompile(`-?\d+(,\d{3})*(\.\d+)?`)

// solvedBy judges a reply, and the shop as the attempt left it. Of a reply that has "Answer:", only what follows
// counts. Its last number must be right to the cent, or it must have the right name and no other of that kind.
func (t task) solvedBy(reply string, after *shop) bool {
	if !slices.Equal(slices.Sorted(slices.Values(after.changes)), slices.Sorted(slices.Values(t.changes))) {
		return false
	}
	reply = strings.ToLower(reply)
	reply = reply[max(strings.LastIndex(reply, "answer:"), 0):]
	if want, err := strconv.ParseFloat(t.answer, 64); err == nil {
		numbers := number.FindAllString(reply, -1)
		if len(numbers) == 0 {
			return false
		}
		got, err := strconv.ParseFloat(strings.ReplaceAll(numbers[len(numbers)-1], ",", ""), 64)
		return err == nil && math.Abs(got-want) < 0.0051
	}
	has := func(name string) bool { return strings.Contains(reply, strings.ToLower(name)) }
	return has(t.answer) && !slices.ContainsFunc(after.rivals(t.answer), has)
}
