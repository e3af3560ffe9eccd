package python

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/py/lib/json"
	"github.com/sandboa/sandboa/internal/py/syntax"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// functionSet is a request's functions, for the host and for the interpreter.
type functionSet struct {
	byName       calls.Functions
	declarations []hostcall.Declaration
}

func declare(functions []Function) (functionSet, error) {
	if len(functions) == 0 {
		return functionSet{}, nil
	}
	byName, err := calls.Index(functions)
	if err != nil {
		return functionSet{}, err
	}
	set := functionSet{byName, make([]hostcall.Declaration, len(functions))}
	for i := range functions {
		switch f := &functions[i]; {
		case !syntax.IsIdentifier(f.Name) || syntax.IsKeyword(f.Name):
			return set, fmt.Errorf("host function %q is not named by an identifier", f.Name)
		case builtins.Module.Members().GetName(f.Name).Present() || f.Name == hostcall.ToolError.Name:
			return set, fmt.Errorf("host function %q has the name of a built-in", f.Name)
		default:
			set.declarations[i] = declaration(f)
		}
	}
	return set, nil
}

func declaration(f *Function) hostcall.Declaration {
	d := hostcall.Declaration{Name: f.Name, Signature: f.Signature, Doc: f.Doc, ExtraKeywords: f.ExtraKeywords}
	d.Params = make([]hostcall.Param, len(f.Params))
	for i, p := range f.Params {
		d.Params[i] = hostcall.Param{Name: p.Name, Key: cmp.Or(p.Key, p.Name), Optional: p.Optional, OmitNone: p.Optional && p.OmitNone}
	}
	if len(f.Schema) > 0 {
		d.Schema, d.HasBytes = placeOf(func() []byte { return f.Schema }), schema.MayTakeBytes(f.Schema)
	}
	if d.Signature == "" {
		d.Signature = plainSignature(f)
	}
	return d
}

func plainSignature(f *Function) string {
	names := make([]string, len(f.Params), len(f.Params)+1)
	for i, p := range f.Params {
		if names[i] = p.Name; p.Optional {
			names[i] += "=..."
		}
	}
	if f.ExtraKeywords {
		names = append(names, "**kwargs")
	}
	return f.Name + "(" + strings.Join(names, ", ") + ")"
}

// schemaPlace shows a schema to the encoder. Most calls pass plain data, so the text is not read until it is needed.
type schemaPlace struct {
	text func() []byte
	schema.Place
}

func placeOf(text func() []byte) json.Place { return &schemaPlace{text: text} }

func (p *schemaPlace) Member(key string) json.Place {
	if p.text != nil {
		root, err := schema.Parse(p.text())
		if err == nil { // otherwise it takes anything
			p.Place = schema.PlaceOf(root)
		}
		p.text = nil
	}
	return &schemaPlace{Place: p.Place.Member(key)}
}

func (p *schemaPlace) Item(index int) json.Place { return &schemaPlace{Place: p.Place.Item(index)} }
