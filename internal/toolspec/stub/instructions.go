package stub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/tool"
)

const maxInstructionChars = 2000

// Instructions quotes what the tools' sources say about their use, once for each source, in about limit characters.
// Every line starts with prefix, so that no source's text can pass for ours or for another's.
func Instructions(tools []*tool.Tool, prefix string, limit int) string {
	const leastShare = 200
	var sources []string
	var parts []fit.Part
	for _, t := range tools {
		if t.SourceInstructions == "" || slices.Contains(sources, t.Source) || (len(sources)+1)*leastShare > limit {
			continue
		}
		var quoted strings.Builder
		for line := range strings.Lines(fit.First(t.SourceInstructions, 2*maxInstructionChars)) {
			if line = oneLine(line); line != "" {
				quoted.WriteString("\n" + prefix + "> " + line)
			}
		}
		heading := fmt.Sprintf("%sThe source %.60q says of its own tools:", prefix, cmp.Or(t.Source, "tools"))
		if quoted.Len() > 0 {
			sources, parts = append(sources, t.Source), append(parts, fit.Whole(heading+fit.Whole(quoted.String()).Cut(maxInstructionChars)))
		}
	}
	if parts == nil {
		return ""
	}
	return fit.Lines(limit, parts...)
}
