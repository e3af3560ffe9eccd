// Package precheck points out what an operator may want to know about a snippet
// before it runs. It is easy to evade and decides nothing: the sandbox isolates.
package precheck

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Warning is one finding. The root package's SecurityWarning has the same fields.
type Warning struct {
	Pattern  string `json:"pattern"`
	Message  string `json:"message"`
	Severity string `json:"severity"`
	Line     int    `json:"line"`
}

type concern struct{ message, severity string }

var (
	shellOut  = concern{"runs another program", "high"}
	eval      = concern{"runs code that is built at run time", "high"}
	deletion  = concern{"deletes files", "medium"}
	network   = concern{"uses the network", "medium"}
	sensitive = concern{"names a sensitive path", "high"}
	fork      = concern{"forks the process", "medium"}
	forkBomb  = concern{"forks in a loop, like a fork bomb", "critical"}
	piped     = concern{"pipes a download to a shell", "critical"}
)

const (
	maxWarnings    = 100
	maxSourceBytes = 1 << 20
)

type findings []Warning

func (f *findings) add(pattern string, c concern, line int) {
	if w := (Warning{pattern, c.message, c.severity, line}); len(*f) < maxWarnings && !slices.Contains(*f, w) {
		*f = append(*f, w)
	}
}

// Scan returns the warnings about the first megabyte of code, in the order of their lines.
func Scan(code, language string) []Warning {
	code = code[:min(len(code), maxSourceBytes)]
	var found findings
	switch strings.ToLower(language) {
	case "", "python", "python3", "py":
		if !found.scanPython(code) { // it may be for another version
			found.scanText(code, "#", rules().python, rules().strings)
		}
	case "javascript", "node", "js":
		found.scanText(code, "//", rules().javascript, rules().strings)
	default:
		found.scanText(code, "#", rules().shell, rules().strings)
	}
	slices.SortStableFunc(found, func(a, b Warning) int { return a.Line - b.Line })
	return found
}

// rule finds a concern in a line. With no pattern, the expression's first group names it.
type rule struct {
	pattern    string
	expression *regexp.Regexp
	concern
}

type ruleSets struct{ strings, shell, javascript, python []rule }

var rules = sync.OnceValue(func() ruleSets {
	r := func(pattern, expression string, c concern) rule {
		return rule{pattern, regexp.MustCompile(expression), c}
	}
	const command = "(?:^|[\\s;&|(`/])"
	return ruleSets{
		strings: []rule{
			r("", `(/etc/(?:passwd|shadow|sudoers)\b|\.ssh\b|\.aws\b|\.gnupg\b|\.kube/config|\.netrc\b|\bid_(?:rsa|ed25519)\b|/proc/\w+/environ|docker\.sock)`, sensitive),
			r("download | shell", `\b(?:curl|wget)\b.*\|\s*(?:sudo\s+)?(?:\S*/)?(?:(?:ba|z|da)?sh|python3?)\b|\b(?:ba|z|da)?sh\s.*[<$]\(\s*(?:curl|wget)\b`, piped),
			r("fork bomb", `[\w:]+\s*\(\)\s*\{[^}]*[\w:]+\s*\|\s*[\w:]+\s*&\s*;?\s*\}`, forkBomb),
			r("rm -r", `\brm\s+(?:-\S+\s+)*(?:-[a-zA-Z]*[rR]|--recursive)`, concern{"deletes a whole tree", "high"}),
		},
		shell: []rule{
			r("", command+`(eval)\s`, eval),
			r("", command+`(sudo|su)\s`, concern{"asks for another user's rights", "high"}),
			r("", command+`(rm|rmdir|shred|mkfs|-delete)\b`, deletion),
			r("", command+`(curl|wget|nc|ncat|socat|ssh|scp|telnet|ftp)\s`, network),
			r("", `(/dev/(?:tcp|udp))/`, network),
		},
		javascript: []rule{
			r("", `\b(child_process)\b`, shellOut),
			r("", `(?:^|[^.\w])(eval|Function)\s*\(`, eval),
			r("", `\b(rmSync|unlinkSync|rmdirSync|fs\.rm|unlink|rmdir)\s*\(`, deletion),
			r("", `\b(fetch|WebSocket)\s*\(`, network),
			r("", `(?:require\s*\(|import\s*\(|from)\s*["'](?:node:)?(https?|net|dgram|tls)["']`, network),
		},
		python: []rule{
			r("", `\b(os\.system|os\.popen|subprocess\.\w+)\s*\(`, shellOut),
			r("", `(?:^|[^.\w])(eval|exec)\s*\(`, eval),
			r("", `\b(shutil\.rmtree|os\.remove|os\.unlink)\s*\(`, deletion),
			r("", `\b(socket\.socket|urlopen|requests\.\w+)\s*\(`, network),
		},
	}
})

func (f *findings) scanText(code, comment string, sets ...[]rule) {
	for i, line := range strings.Split(code, "\n") {
		for _, set := range sets {
			f.match(uncommented(line, comment), set, i+1)
		}
	}
}

func (f *findings) match(text string, set []rule, line int) {
	for _, r := range set {
		for _, match := range r.expression.FindAllStringSubmatch(text, maxWarnings) {
			if r.pattern != "" {
				f.add(r.pattern, r.concern, line)
			} else {
				f.add(match[1], r.concern, line)
			}
		}
	}
}

// uncommented cuts a line at a comment mark that starts a word, outside quotes.
func uncommented(line, mark string) string {
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case strings.HasPrefix(line[i:], mark) && (i == 0 || strings.ContainsRune(" \t;", rune(line[i-1]))):
			return line[:i]
		}
	}
	return line
}
