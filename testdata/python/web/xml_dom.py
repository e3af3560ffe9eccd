import xml.dom.minidom
from xml.dom import Node, NotFoundErr, minidom
from xml.parsers.expat import ExpatError

text = '''<?xml version="1.0"?><!-- top --><feed lang="en" xmlns="urn:a" xmlns:m="urn:m">
  <entry id="1" m:rank='"2"&#10;'><title>Tom &amp; "Jérry"</title><m:empty/></entry>
  <entry xml:lang="fr">mixed <b>bold</b> tail<?go now?></entry>
</feed>'''
document = xml.dom.minidom.parseString(text)
print(document.toprettyxml(indent="  "), document.toxml("ascii", True), document.documentElement.toxml(), sep="\n")
first, second = entries = document.getElementsByTagName("entry")
print(entries.length, first.getAttribute("id"), repr(first.getAttribute("no")), first.attributes.items(), first.attributes["id"].value)
print(first.getAttributeNS("urn:m", "rank"), [(e.tagName, e.prefix, e.localName) for e in document.getElementsByTagNameNS("urn:m", "*")])
print([(node.nodeType, node.nodeName, node.nodeValue) for node in second.childNodes], first.firstChild.firstChild, first.namespaceURI)
print(first.nextSibling.nodeType == Node.TEXT_NODE, first.parentNode.parentNode is document, second.lastChild.previousSibling.data)
second.replaceChild(first.cloneNode(True), second.childNodes[1])
second.removeChild(second.childNodes[1]), second.normalize(), first.removeAttribute("id"), second.insertBefore(first, second.firstChild)
print(second.toxml(), len(second.childNodes))

made = minidom.Document()
root = made.appendChild(made.createElement("root"))
root.setAttribute("a", "<1>")
for node in made.createComment("c"), made.createElement("e"), made.createTextNode("t"):
    root.appendChild(node)
root.childNodes[1].appendChild(made.createCDATASection("<raw>"))
with open("made.xml", "w") as file:
    made.writexml(file, addindent=" ", newl="\n", encoding="utf-8")
print(open("made.xml").read(), minidom.parse("made.xml").getElementsByTagName("e")[0].firstChild.data)
for mistake in lambda: minidom.parseString("<a><b></a>"), lambda: root.removeChild(first), lambda: made.createTextNode(1):
    try:
        mistake()
    except (ExpatError, NotFoundErr, TypeError) as error:
        print(type(error).__name__, error, getattr(error, "lineno", None))
