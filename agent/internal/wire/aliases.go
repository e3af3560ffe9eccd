package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/lazy"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// Anthropic takes property names that match ^[a-zA-Z0-9_.-]{1,64}$.
const maxPropertyName = 64

var notInPropertyName = lazy.Regexp(`[^a-zA-Z0-9_.-]`)

// aliases stand in for the property names of one schema that a provider refuses. A nil one changes no name.
type aliases struct {
	schema          rawjson.Value
	given           []string // in order
	alias, original map[string]string
}

func newAliases(schema rawjson.Value) *aliases {
	return &aliases{schema: schema, alias: map[string]string{}, original: map[string]string{}}
}

// of returns the name under which the provider knows a property.
func (a *aliases) of(name string) string {
	if a == nil || name != "" && len(name) <= maxPropertyName && !notInPropertyName().MatchString(name) {
		return name
	}
	stem := cmp.Or(notInPropertyName().ReplaceAllString(name, "_"), "_")
	for n, suffix := 2, ""; a.alias[name] == ""; n, suffix = n+1, fmt.Sprint("_", n) {
		alias := stem[:min(len(stem), maxPropertyName-len(suffix))] + suffix
		if _, taken := a.original[alias]; !taken && !hasKey(a.schema, alias) {
			a.alias[name], a.original[alias], a.given = alias, name, append(a.given, alias)
		}
	}
	return a.alias[name]
}

func hasKey(value rawjson.Value, name string) bool {
	for key, member := range value.Members() {
		if key.Is(name) || hasKey(member, name) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Collect(value.Items()), func(item rawjson.Value) bool { return hasKey(item, name) })
}

// legend lets the model understand descriptions and errors, which have the original names.
func (a *aliases) legend() string {
	if a == nil || len(a.given) == 0 {
		return ""
	}
	var pairs []string
	for _, alias := range a.given {
		pairs = append(pairs, fmt.Sprintf("%s for %q", alias, a.original[alias]))
	}
	return "Write " + strings.Join(pairs, ", ") + "."
}

// translate gives arguments their aliases, or else their original names. The keys of a free-form object are data, and stay.
func (a *aliases) translate(arguments string, toAliases bool) string {
	if a == nil || len(a.given) == 0 {
		return arguments
	}
	value, err := rawjson.Parse([]byte(arguments))
	if err != nil {
		return arguments
	}
	root, _ := schema.Parse(a.schema) // one that cannot be read declares nothing
	return string(a.translateAt(schema.PlaceOf(root), value, toAliases))
}

func (a *aliases) translateAt(place schema.Place, value rawjson.Value, toAliases bool) rawjson.Value {
	if len(place) == 0 {
		return value
	}
	switch value.Kind() {
	case rawjson.Array:
		i := -1
		return mapItems(value, func(item rawjson.Value) rawjson.Value {
			i++
			return a.translateAt(place.Item(i), item, toAliases)
		})
	case rawjson.Object:
		members := objectOf(value)
		for i, m := range members {
			if original, ok := a.original[m.key]; ok && !toAliases && declares(place, original) {
				m.key, members[i].key = original, original
			}
			if alias, ok := a.alias[m.key]; ok && toAliases && declares(place, m.key) {
				members[i].key = alias
			}
			members[i].value = a.translateAt(place.Member(m.key), m.value, toAliases)
		}
		return members.encode()
	}
	return value
}

func declares(place schema.Place, name string) bool {
	return slices.ContainsFunc(place, func(s *schema.Schema) bool {
		return slices.ContainsFunc(s.Properties, func(p schema.Property) bool { return p.Name == name })
	})
}
