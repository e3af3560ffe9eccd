package stub_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/tool"
)

type labelled struct {
	source, query string
	answers       []string
}

// readRequests returns a file's requests, and the stubs of all the servers that it names.
func readRequests(t *testing.T, file, lists string) (requests []labelled, set *stub.Set) {
	text, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	var tools []*tool.Tool
	source := ""
	for line := range strings.Lines(string(text)) {
		if query, answers, ok := strings.Cut(line, ": "); ok && line[0] != '#' {
			requests = append(requests, labelled{source, query, strings.Fields(answers)})
		}
		if line[0] != '[' {
			continue
		}
		source = strings.Trim(line, "[]\n")
		if source == "none" {
			continue
		}
		var listed []struct {
			Name, Title, Description string
			InputSchema              json.RawMessage
		}
		list, err := os.ReadFile(filepath.Join(lists, source+".json"))
		if err != nil || json.Unmarshal(list, &listed) != nil {
			t.Fatalf("the tools of %s: %v", source, err)
		}
		for _, l := range listed {
			tools = append(tools, &tool.Tool{Source: source, Name: l.Name, Title: l.Title, Description: l.Description, InputSchema: l.InputSchema})
		}
	}
	if set, err = stub.New(tools, new(stub.Names), func(string) bool { return false }); err != nil {
		t.Fatal(err)
	}
	return requests, set
}

// This is a measurement, which needs 45 servers from npm, so CI does not run it.
func TestSearchRate(t *testing.T) {
	lists := os.Getenv("SANDBOA_TOOL_LISTS")
	if lists == "" {
		t.Skip("set SANDBOA_TOOL_LISTS to what scripts/list-search-servers prints")
	}
	for file, least := range map[string]int{"tuning-1.txt": 85, "tuning-2.txt": 85, "tuning-3.txt": 85, "tuning-4.txt": 85, "tuning-5.txt": 85, "held-out.txt": 70} {
		t.Run(file, func(t *testing.T) {
			requests, set := readRequests(t, file, lists)
			var answerable, first, three, five, doubted, unanswerable, admitted int
			for _, r := range requests {
				matches := set.Search(r.query)
				isAnswer := func(s stub.Stub) bool { return s.Tool.Source == r.source && slices.Contains(r.answers, s.Tool.Name) }
				if r.source == "none" {
					unanswerable, admitted = unanswerable+1, admitted+count(!matches.Good)
					continue
				}
				if !slices.ContainsFunc(set.Stubs, isAnswer) {
					t.Errorf("%s has no tool %s", r.source, r.answers)
				}
				rank := uint(slices.IndexFunc(matches.Stubs, isAnswer)) // huge if it is absent
				answerable, first, three, five = answerable+1, first+count(rank == 0), three+count(rank < 3), five+count(rank < 5)
				doubted += count(rank < 3 && !matches.Good)
				if rank >= 3 {
					var names []string
					for _, s := range matches.Stubs[:min(3, len(matches.Stubs))] {
						names = append(names, s.Function.Name)
					}
					t.Logf("%q: %s is at %d, after %s", r.query, r.answers[0], int(rank)+1, names)
				}
			}
			t.Logf("%d tools, %d requests: first %d, in three %d (%d of them called weak), in five %d; %d of %d with no answer called weak",
				len(set.Stubs), answerable, first, three, doubted, five, admitted, unanswerable)
			if 100*three < least*answerable {
				t.Errorf("fewer than %d%% are in the first three", least)
			}
		})
	}
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
