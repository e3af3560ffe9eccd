// Package xml is Python's xml package: etree.ElementTree, on a parser of our own, dom.minidom and sax.saxutils.
package xml

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	//go:embed tree.py
	treeSource string
	//go:embed paths.py
	pathsSource string
	//go:embed writing.py
	writingSource string
	//go:embed dom.py
	domSource string
	//go:embed minidom.py
	minidomSource string
	//go:embed expat.py
	expatSource string
	//go:embed saxutils.py
	saxutilsSource string
)

const (
	treeModule  = "xml.etree.ElementTree"
	pathsModule = "xml.etree.ElementPath"
)

func init() {
	elementType.Define(defineElement)
	parserType.Define(defineParser)
	object.RegisterModule(
		&object.ModuleSpec{Name: "xml"},
		&object.ModuleSpec{Name: "xml.etree"},
		&object.ModuleSpec{Name: treeModule, Source: treeSource},
		&object.ModuleSpec{Name: pathsModule, Source: pathsSource},
		&object.ModuleSpec{Name: "xml.dom", Source: domSource},
		&object.ModuleSpec{Name: "xml.dom.minidom", Source: minidomSource},
		&object.ModuleSpec{Name: "xml.parsers"},
		&object.ModuleSpec{Name: "xml.parsers.expat", Source: expatSource},
		&object.ModuleSpec{Name: "xml.sax"},
		&object.ModuleSpec{Name: "xml.sax.saxutils", Source: saxutilsSource},
		&object.ModuleSpec{Name: "_xml_writing", Source: writingSource},
		&object.ModuleSpec{Name: "_xml", Define: func(d *object.ModuleDef) {
			d.Type(elementType, parserType, parseError)
			d.Func("SubElement(parent, tag, /, attrib=?, **extra)", subElement)
		}},
	)
}
