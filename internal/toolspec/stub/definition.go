package stub

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// maxNameLength is the shortest of the providers' limits.
const maxNameLength = 64

// DirectNames gives each tool a name of its own that every provider accepts. One that already has such a name keeps it.
// A session's own tools come first, and a user's may have the source and name of one of them.
func DirectNames(own, others []*tool.Tool) ([]string, error) {
	if _, err := Names(others); err != nil {
		return nil, err
	}
	wanted := prefixed(slices.Concat(own, others))
	names, taken := make([]string, len(wanted)), map[string]bool{}
	for i, name := range wanted {
		if acceptable(name, "") == name && !taken[name] {
			names[i], taken[name] = name, true
		}
	}
	for i, name := range wanted {
		for n, suffix := 2, ""; names[i] == ""; n, suffix = n+1, "_"+strconv.Itoa(n) {
			if candidate := acceptable(name, suffix); !taken[candidate] {
				names[i], taken[candidate] = candidate, true
			}
		}
	}
	return names, nil
}

func acceptable(name, suffix string) string {
	name = strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	return name[:min(len(name), maxNameLength-len(suffix))] + suffix
}

// ObjectSchema adds the type and the properties that providers insist on, and keeps the order of the rest.
func ObjectSchema(schema json.RawMessage) json.RawMessage {
	value, _ := rawjson.Parse(schema) // an empty one has no members
	complete := []byte(`{"type":"object"`)
	for key, member := range value.Members() {
		if string(key.Text()) != "type" {
			complete = append(append(append(append(complete, ','), key...), ':'), member...)
		}
	}
	if value.Get("properties") == nil {
		complete = append(complete, `,"properties":{}`...)
	}
	return append(complete, '}')
}
