// Package xml is Python's xml package: etree.ElementTree, dom, sax and parsers.expat, on a parser of our own.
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
	//go:embed dom_nodes.py
	domNodesSource string
	//go:embed dom_elements.py
	domElementsSource string
	//go:embed minidom.py
	minidomSource string
	//go:embed expat.py
	expatSource string
	//go:embed saxutils.py
	saxutilsSource string
	//go:embed sax_handlers.py
	saxHandlersSource string
	//go:embed sax_readers.py
	saxReadersSource string
	//go:embed sax_writers.py
	saxWritersSource string
	//go:embed builders.py
	buildersSource string
	//go:embed pulling.py
	pullingSource string
	//go:embed property_lists.py
	propertyListsSource string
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
		&object.ModuleSpec{Name: treeModule, Source: treeSource, Define: func(d *object.ModuleDef) {
			d.Forward("_xml_writing", "HTML_EMPTY", "_ListDataStream", "_escape_attrib", "_escape_attrib_html", "_escape_cdata",
				"_namespace_map", "_raise_serialization_error", "_serialize_text")
		}},
		&object.ModuleSpec{Name: "xml.etree.cElementTree", Source: "from xml.etree.ElementTree import *"},
		&object.ModuleSpec{Name: pathsModule, Source: pathsSource},
		&object.ModuleSpec{Name: "xml.dom", Source: domSource},
		&object.ModuleSpec{Name: "_xml_dom_nodes", Source: domNodesSource},
		&object.ModuleSpec{Name: "_xml_dom_elements", Source: domElementsSource},
		&object.ModuleSpec{Name: "xml.dom.minidom", Source: minidomSource, Define: func(d *object.ModuleDef) {
			d.Forward("xml.dom.pulldom", "_do_pulldom_parse")
		}},
		&object.ModuleSpec{Name: "xml.dom.xmlbuilder", Define: func(d *object.ModuleDef) { d.Forward("xml.dom.expatbuilder", "Options") }},
		&object.ModuleSpec{Name: "xml.parsers"},
		&object.ModuleSpec{Name: "xml.parsers.expat", Source: expatSource},
		&object.ModuleSpec{Name: "xml.sax", Define: func(d *object.ModuleDef) {
			d.Submodules("handler", "xmlreader")
			d.Forward("xml.sax.handler", "ContentHandler", "ErrorHandler")
			d.Forward("_xml_sax", "InputSource", "SAXException", "SAXNotRecognizedException", "SAXNotSupportedException", "SAXParseException",
				"SAXReaderNotAvailable", "default_parser_list", "make_parser", "parse", "parseString")
		}},
		&object.ModuleSpec{Name: "xml.sax.xmlreader", Define: func(d *object.ModuleDef) {
			d.Forward("_xml_sax", "AttributesImpl", "AttributesNSImpl", "IncrementalParser", "InputSource", "Locator", "XMLReader")
		}},
		&object.ModuleSpec{Name: "xml.sax.expatreader", Define: func(d *object.ModuleDef) { d.Forward("_xml_sax", "ExpatParser", "create_parser") }},
		&object.ModuleSpec{Name: "pyexpat", Source: "from xml.parsers.expat import *\nfrom xml.parsers.expat import EXPAT_VERSION, version_info", Unlisted: true},
		&object.ModuleSpec{Name: "xml.sax.saxutils", Source: saxutilsSource, Define: func(d *object.ModuleDef) {
			d.Forward("_xml_sax", "prepare_input_source")
			d.Forward("_xml_sax_writers", "XMLFilterBase", "XMLGenerator")
		}},
		&object.ModuleSpec{Name: "_xml_writing", Source: writingSource},
		&object.ModuleSpec{Name: "_xml", Define: func(d *object.ModuleDef) {
			d.Type(elementType, parserType, parseError)
			d.Func("SubElement(parent, tag, /, attrib=?, **extra)", subElement)
			d.Func("write_children(writer, parts, spellings, short, parent, /)", writeChildren)
		}},
		&object.ModuleSpec{Name: "xml.sax.handler", Source: saxHandlersSource},
		&object.ModuleSpec{Name: "_xml_sax", Source: saxReadersSource},
		&object.ModuleSpec{Name: "_xml_sax_writers", Source: saxWritersSource},
		&object.ModuleSpec{Name: "xml.dom.expatbuilder", Source: buildersSource},
		&object.ModuleSpec{Name: "xml.dom.pulldom", Source: pullingSource},
		&object.ModuleSpec{Name: "plistlib", Source: propertyListsSource, Unlisted: true},
	)
}
