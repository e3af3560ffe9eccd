package gateway

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// boxKey is the one member of the object in which FastMCP and the Python SDK send a result that is not an object.
const boxKey = "result"

// isBoxed reports whether a tool's output schema is that of a box, and not of an object that its author designed.
func isBoxed(definition rawjson.Value) bool {
	output := definition.Get("outputSchema")
	if onlyMember(output.Get("properties"), boxKey) == nil {
		return false
	}
	if string(output.Get("x-fastmcp-wrap-result")) == "true" {
		return true
	}
	if output.Get("title") == nil {
		// FastMCP writes an author's own object in the same way, but would have marked a box.
		meta := definition.Get("_meta")
		return meta.Get("fastmcp") == nil && meta.Get("_fastmcp") == nil && isUntitledBox(output)
	}
	// Earlier versions of the Python SDK name both schemas after the function, whose name the tool need not have.
	function, generated := strings.CutSuffix(string(output.Get("title").Text()), "Output")
	return generated && (definition.Get("name").Is(function) || definition.Get("inputSchema").Get("title").Is(function+"Arguments"))
}

// isUntitledBox reports whether a schema is exactly what the Python SDK now writes for a box. It gives
// an author's model a title, and a schema from anywhere else has other keywords, or starts with its type.
func isUntitledBox(schema rawjson.Value) bool {
	var keywords []string
	for key := range schema.Members() {
		if !key.Is("$defs") && len(keywords) <= len(boxKeywords) {
			keywords = append(keywords, string(key.Text()))
		}
	}
	return slices.Equal(keywords, boxKeywords)
}

var boxKeywords = []string{"properties", "required", "type"}

// onlyMember returns an object's member, if it has no other.
func onlyMember(object rawjson.Value, name string) (member rawjson.Value) {
	for key, value := range object.Members() {
		if !key.Is(name) {
			return nil
		}
		member = value
	}
	return member
}

// unboxedSchema returns the schema of what is in a box, with the definitions that it may refer to.
func unboxedSchema(box rawjson.Value) json.RawMessage {
	schema := []byte("{")
	for key, value := range box.Get("properties").Get(boxKey).Members() {
		if !key.Is("title") || !value.Is("Result") {
			schema = wire.AppendMember(schema, key, value)
		}
	}
	for key, value := range box.Members() {
		if key.Is("$defs") || key.Is("definitions") || key.Is("$schema") {
			schema = wire.AppendMember(schema, key, value)
		}
	}
	return append(schema, '}')
}
