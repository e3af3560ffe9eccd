// Package difflib is Python's difflib module. The search for matches is Go, on the attributes of a SequenceMatcher.
package difflib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

//go:embed difflib.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "difflib", Source: source},
		&object.ModuleSpec{Name: "_difflib", Define: func(d *object.ModuleDef) {
			d.Func("places(b, /)", placesIn)
			d.Func("shared_count(a, places, /)", sharedCount)
			d.Func("may_reach(a, b, places, floor, /)", mayReach)
			d.Func("longest_match(a, b, places, junk, match_class, a_start, a_stop, b_start, b_stop, /)", longestMatch)
			d.Func("matching_blocks(a, b, places, junk, match_class, find, /)", matchingBlocks)
		}},
	)
}
