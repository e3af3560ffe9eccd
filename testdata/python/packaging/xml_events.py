import io
import xml.sax
from xml.dom import expatbuilder, pulldom
from xml.parsers import expat
from xml.sax.saxutils import XMLGenerator

TEXT = """<?xml version="1.0" standalone="no"?><!DOCTYPE r SYSTEM "r.dtd" [<!ENTITY e "ent"><!ENTITY x SYSTEM "x.txt">]>
<r xmlns="urn:a" xmlns:b="urn:b" b:k="1">one &e;&x;
two<![CDATA[<3]]><!--note--><b:c/><?go now?></r>"""
EVENTS = """XmlDecl StartDoctypeDecl EntityDecl EndDoctypeDecl StartElement EndElement CharacterData StartCdataSection
EndCdataSection Comment ProcessingInstruction StartNamespaceDecl EndNamespaceDecl""".split()
for separator in None, "|":
    parser = expat.ParserCreate(namespace_separator=separator)
    parser.buffer_text = separator is not None
    for event in EVENTS:
        setattr(parser, event + "Handler", lambda *args, event=event: print(event, args))
    parser.Parse(TEXT, True)

parser = expat.ParserCreate()
parser.StartElementHandler = lambda name, _: print(name, parser.CurrentLineNumber, parser.CurrentColumnNumber)
try:
    parser.ParseFile(io.BytesIO(b"<a>\n <u:b>\n</a>"))
except expat.ExpatError as error:
    print(error, error.code, error.lineno, error.offset)

for namespaces in False, True:
    reader, out = xml.sax.make_parser(), io.BytesIO()
    reader.setFeature(xml.sax.handler.feature_namespaces, namespaces)
    reader.setContentHandler(XMLGenerator(out, "ascii", short_empty_elements=True))
    reader.parse(io.StringIO(TEXT.replace(">one", ">é")))
    print(out.getvalue())
try:
    xml.sax.parseString(b"<a><b></a>", xml.sax.ContentHandler())
except xml.sax.SAXParseException as error:
    print(error, error.getMessage(), error.getLineNumber())

print(expatbuilder.parseString('<a xmlns:p="u" p:k="v">t<![CDATA[<]]><p:b/></a>').toxml())
events = pulldom.parseString("<a><b>1</b><c><d/></c></a>")
for event, node in events:
    if event == pulldom.START_ELEMENT and node.tagName == "c":
        events.expandNode(node)
        print(node.toxml())
    else:
        print(event, node.nodeName)
