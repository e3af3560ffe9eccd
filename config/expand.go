package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// expand replaces each ${NAME} and ${NAME:-default}. What it inserts is not read again, and $${ stands for ${.
func (n node) expand(text string) (string, error) {
	var expanded strings.Builder
	for {
		before, after, found := strings.Cut(text, "${")
		if !found {
			return expanded.String() + text, nil
		}
		if literal, escaped := strings.CutSuffix(before, "$"); escaped {
			expanded.WriteString(literal + "${")
			text = after
			continue
		}
		reference, rest, closed := strings.Cut(after, "}")
		if !closed {
			return "", n.errorf("a ${ has no closing }; write $${ to mean those two characters")
		}
		reference, fallback, hasFallback := strings.Cut(reference, ":-")
		name, value, set := n.document.variable(reference)
		if !set && !hasFallback {
			err := n.errorf("the environment variable %s is not set; set it, or give a default as ${%[1]s:-value}", name)
			if n.unset == nil {
				return "", err
			}
			*n.unset, value = cmp.Or(*n.unset, err), "${"+reference+"}"
		}
		expanded.WriteString(before + cmp.Or(value, fallback))
		text = rest
	}
}

// variable knows the names that Cursor and VS Code use too.
func (d *document) variable(reference string) (name, value string, set bool) {
	switch reference {
	case "workspaceFolder":
		return reference, d.projectDir(), true
	case "workspaceFolderBasename":
		return reference, filepath.Base(d.projectDir()), true
	case "pathSeparator", "/":
		return reference, string(filepath.Separator), true
	case "userHome":
		home, err := os.UserHomeDir()
		return "HOME", home, err == nil
	}
	name = strings.TrimPrefix(reference, "env:")
	if id, ok := strings.CutPrefix(reference, "input:"); ok { // VS Code would ask for it
		name = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToUpper(r)
			}
			return '_'
		}, id)
	}
	value, set = os.LookupEnv(name)
	return name, value, set
}

// projectDir is the file's directory, or the one above where that is an editor's own.
func (d *document) projectDir() string {
	if base := filepath.Base(d.dir); base == ".vscode" || base == ".cursor" {
		return filepath.Dir(d.dir)
	}
	return d.dir
}
