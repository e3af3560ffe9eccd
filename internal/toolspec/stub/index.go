package stub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Index lists the sources in at most room bytes, each with its number of tools and as many of their names as fit.
func (s *Set) Index(room int) string {
	names := map[string][]string{}
	for _, stub := range s.Stubs {
		source := cmp.Or(oneLine(stub.Tool.Source), "tools")
		names[source] = append(names[source], stub.Function.Name)
	}
	sources := slices.Sorted(maps.Keys(names))
	lines, more := map[string]string{}, ""
	room -= len("- and 100000 more sources\n")
	for i, source := range sources {
		line := fmt.Sprintf("- %.60s (%d)", source, len(names[source]))
		if len(line) >= room {
			sources, more = sources[:i], fmt.Sprintf("- and %d more sources\n", len(sources)-i)
			break
		}
		lines[source], room = line, room-len(line)-1
	}
	// The small sources choose first, and leave what they do not need to the large.
	bySize := slices.SortedStableFunc(slices.Values(sources), func(a, b string) int { return cmp.Compare(len(names[a]), len(names[b])) })
	for i, source := range bySize {
		if examples := spread(names[source], room/(len(bySize)-i)-len(": , ...")); examples != "" {
			lines[source], room = lines[source]+": "+examples, room-len(examples)-len(": ")
		}
	}
	var text strings.Builder
	for _, source := range sources {
		text.WriteString(lines[source] + "\n")
	}
	return text.String() + more
}

// spread joins as many names as fit, taken evenly, since neighbours in sorted order are much alike.
func spread(names []string, room int) string {
	for count := min(len(names), room); count > 0; count-- {
		picked := make([]string, count)
		for i := range picked {
			picked[i] = names[i*len(names)/count]
		}
		if text := strings.Join(picked, ", "); len(text) <= room {
			if count < len(names) {
				text += ", ..."
			}
			return text
		}
	}
	return ""
}
