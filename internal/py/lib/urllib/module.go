// Package urllib is Python's urllib package, which has only parse: the sandbox has no network.
//
// The public functions are Python, for their signatures, and pass on the classes and lists of schemes that a script can change.
package urllib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

//go:embed parse.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "urllib"},
		&object.ModuleSpec{Name: "urllib.parse", Source: source},
		&object.ModuleSpec{Name: "_urllib", Define: func(d *object.ModuleDef) {
			d.Func("split(url, scheme, allow_fragments, uses_params, text_class, bytes_class, /)", split)
			d.Func("unsplit(components, has_params, uses_netloc, /)", unsplit)
			d.Func("join(base, url, allow_fragments, uses_relative, uses_netloc, /)", join)
			d.Func("defragment(url, text_class, bytes_class, /)", defragment)
			d.Func("username(result, /)", netlocPart(username))
			d.Func("password(result, /)", netlocPart(password))
			d.Func("hostname(result, /)", netlocPart(hostname))
			d.Func("port(result, /)", netlocPart(port))
			d.Func("quote(string, safe, encoding, errors, plus, /)", quote)
			d.Func("unquote(string, encoding, errors, plus, /)", unquote)
			d.Func("unescape(data, /)", unescape)
			d.Func("read_query(query, separator, keep_blank, strict, encoding, errors, grouped, /)", readQuery)
			d.Func("write_query(pairs, doseq, safe, encoding, errors, quote_via, plus, /)", writeQuery)
		}},
	)
}
