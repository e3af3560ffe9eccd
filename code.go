package sandboa

import "strings"

// cleanCode undoes what models do to code in transit. Apart from line endings,
// which Python ignores, it changes only text that could not have run.
func cleanCode(code string) string {
	code = strings.ReplaceAll(strings.TrimPrefix(code, "\uFEFF"), "\r\n", "\n")
	return dedent(unfence(code))
}

// unfence returns what is inside a Markdown fence that opens the text.
func unfence(code string) string {
	text := strings.TrimSpace(code)
	if !strings.HasPrefix(text, "```") {
		return code
	}
	rest := strings.TrimLeft(text, "`")
	fence := text[:len(text)-len(rest)]
	_, body, multiline := strings.Cut(rest, "\n")
	if !multiline {
		body = strings.TrimPrefix(rest, "python ")
	}
	if inside, closed := strings.CutSuffix(body, fence); closed {
		return strings.TrimRight(inside, "`")
	}
	return body
}

// dedent removes the first statement's indentation from every line that has
// it. Comments and the lines of a long string may be indented less.
func dedent(code string) string {
	var margin string
	for line := range strings.Lines(code) {
		if text := strings.TrimLeft(line, " \t"); text != "" && text[0] != '\n' && text[0] != '#' {
			margin = line[:len(line)-len(text)]
			break
		}
	}
	if margin == "" {
		return code
	}
	var dedented strings.Builder
	for line := range strings.Lines(code) {
		dedented.WriteString(strings.TrimPrefix(line, margin))
	}
	return dedented.String()
}
