package stub

import (
	"encoding/json"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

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
