package stub

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/schema"
	"github.com/sandboa/sandboa/sandbox"
)

func newFunction(stub Stub, types *typeWriter) (sandbox.Function, error) {
	t, name, input := stub.Tool, stub.Function.Name, stub.input
	output, err := schema.Parse(t.OutputSchema)
	if err != nil {
		return sandbox.Function{}, err
	}
	properties, open := input.Parameters()
	function := sandbox.Function{Name: name, Params: params(properties), ExtraKeywords: open, Schema: t.InputSchema}
	function.Signature = fmt.Sprintf("%s(%s) -> %s",
		name, parameterList(function, properties, types), types.annotation(output, name+"_result"))
	function.Doc = doc(t, function, properties, output)
	return function, nil
}

func params(properties []schema.Property) []sandbox.Param {
	keys := make([]string, len(properties))
	for i, property := range properties {
		keys[i] = property.Name
	}
	params := make([]sandbox.Param, len(properties))
	for i, id := range identifiers(keys, func(string) bool { return false }) {
		optional := !properties[i].Required
		params[i] = sandbox.Param{Name: id, Key: keys[i], Optional: optional, OmitNone: optional && !properties[i].Schema.Nullable()}
	}
	return params
}

func parameterList(function sandbox.Function, properties []schema.Property, types *typeWriter) string {
	types.forArguments = true
	defer func() { types.forArguments = false }()
	var list []string
	afterOptional, starred := false, false
	for i, param := range function.Params {
		s := properties[i].Schema
		text := param.Name + ": " + types.annotation(s, function.Name+"_"+param.Name)
		switch {
		case !param.Optional:
			if afterOptional && !starred { // Python's only way to write a required parameter here
				list, starred = append(list, "*"), true
			}
		case s != nil && s.Default != nil:
			text += " = " + literal(s.Default)
		case strings.HasSuffix(text, " None") || strings.HasSuffix(text, ": Any"):
			text += " = None"
		default:
			text += " | None = None"
		}
		list, afterOptional = append(list, text), afterOptional || param.Optional
	}
	if function.ExtraKeywords {
		rest := "kwargs"
		for slices.ContainsFunc(function.Params, func(p sandbox.Param) bool { return p.Name == rest }) {
			rest += "_"
		}
		list = append(list, "**"+rest+": Any")
	}
	return strings.Join(list, ", ")
}
