package config

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"
)

// errSealed stands for a value that needs the environment, in a document that may not read it.
var errSealed = errors.New("the environment is not read for a file that is not trusted")

var errUnclosed = errors.New("a ${ has no closing }; write $${ to mean those two characters")

// expand replaces each ${NAME} and ${NAME:-default}.
func (n node) expand(text string) (string, error) {
	expanded, err := substitute(text, func(reference, fallback string, hasFallback bool) (string, error) {
		if value, known := n.document.editorVariable(reference); known {
			return value, nil
		}
		if n.document.sealed {
			return "", errSealed
		}
		value, set := lookUp(reference)
		if set || hasFallback {
			return cmp.Or(value, fallback), nil
		}
		err := n.errorf("the environment variable %s is not set; set it, or give a default as ${%[1]s:-value}", visible(variableName(reference)))
		if n.unset == nil {
			return "", err
		}
		*n.unset = cmp.Or(*n.unset, err)
		return "${" + reference + "}", nil
	})
	if errors.Is(err, errUnclosed) {
		return "", n.errorf("%w", err)
	}
	return expanded, err
}

// substitute calls value for each ${...}. What it inserts is not read again, and $${ stands for ${.
func substitute(text string, value func(reference, fallback string, hasFallback bool) (string, error)) (string, error) {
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
			return "", errUnclosed
		}
		inserted, err := value(strings.Cut(reference, ":-"))
		if err != nil {
			return "", err
		}
		expanded.WriteString(before + inserted)
		text = rest
	}
}

// variables names, in order, the environment variables that any string in a value reads.
func (n node) variables() (names []string) {
	for value := range n.All() {
		literal, ok := value.Value.(hujson.Literal)
		if !ok || literal.Kind() != '"' {
			continue
		}
		// Decoding reports a ${ that is not closed.
		_, _ = substitute(literal.String(), func(reference, _ string, _ bool) (string, error) {
			if _, known := n.document.editorVariable(reference); !known {
				names = append(names, variableName(reference))
			}
			return "", nil
		})
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// editorVariable knows the names of Cursor and VS Code that do not read the environment.
func (d *document) editorVariable(reference string) (value string, known bool) {
	switch reference {
	case "workspaceFolder":
		return d.workspaceFolder(), true
	case "workspaceFolderBasename":
		return filepath.Base(d.workspaceFolder()), true
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	}
	return "", false
}

func lookUp(reference string) (value string, set bool) {
	if reference == "userHome" {
		home, err := os.UserHomeDir()
		return home, err == nil
	}
	return os.LookupEnv(variableName(reference))
}

func variableName(reference string) string {
	if reference == "userHome" {
		return "HOME"
	}
	id, isInput := strings.CutPrefix(reference, "input:") // VS Code would ask for it
	if !isInput {
		return strings.TrimPrefix(reference, "env:")
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, id)
}

// workspaceFolder is the client's project, unless the file is one project's own.
func (d *document) workspaceFolder() string {
	if d.clientProject != "" && d.projectDir() == d.dir {
		return d.clientProject
	}
	return d.projectDir()
}

// projectDir is the file's directory, or the one above where that is an editor's own.
func (d *document) projectDir() string {
	if base := filepath.Base(d.dir); base == ".vscode" || base == ".cursor" {
		return filepath.Dir(d.dir)
	}
	return d.dir
}
