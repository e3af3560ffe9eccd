# minidom gives back all that a document holds.
import copy
import pickle
import xml.dom
from xml.dom import minidom

SOURCE = """<?xml version="1.0" encoding="utf-8" standalone="no"?>
<!-- not <!DOCTYPE this [one]> -->
<!DOCTYPE shop PUBLIC "-//Shop//EN" "shop[1].dtd" [
  <!-- it's a ] comment -->
  <!ELEMENT shop (item*)>
  <!ATTLIST item code ID #REQUIRED kind (a|b) #IMPLIED>
  <!ENTITY maker "Müller ]">
  <!NOTATION gif SYSTEM "viewer">
]>
<?style sheet?>
<shop xmlns="urn:a" xmlns:b="urn:b" xmlns:c="urn:b"> <item code="x" c:size="1">by &maker;<![CDATA[a
<b>]]><![CDATA[c]]><![CDATA[]]> end<!--note--></item></shop>"""

for source in (SOURCE, SOURCE.encode(), SOURCE.replace("utf-8", "utf-16").encode("utf-16")):
    document = minidom.parseString(source)
    print(document.version, document.encoding, document.standalone, [node.nodeType for node in document.childNodes])
print(document.toxml(), document.toprettyxml("  "), sep="\n")
doctype, item = document.doctype, document.getElementsByTagName("item")[0]
print(doctype.name, doctype.publicId, doctype.entities["maker"].firstChild.data, doctype.notations.item(0).systemId)
print(item.childNodes, item.attributes.itemsNS(), item.attributes["urn:b", "size"].prefix, item.firstChild.wholeText)
print(minidom.parseString("<!DOCTYPE a [<!ATTLIST b n ID #IMPLIED>]><a n='x'><b n='x'/></a>").getElementById("x").tagName)
for other in (copy.deepcopy(document), pickle.loads(pickle.dumps(document))):
    print(other.toxml() == document.toxml(), other.doctype.ownerDocument is other)

implementation = minidom.getDOMImplementation()
made = implementation.createDocument(None, "html", implementation.createDocumentType("html", None, None))
fragment, root = made.createDocumentFragment(), made.documentElement
fragment.appendChild(made.createTextNode("one two"))
fragment.appendChild(made.importNode(item, False))
root.appendChild(fragment)
root.firstChild.splitText(3).insertData(0, " &")
root.attributes["lang"] = "en"
made.renameNode(root.lastChild, None, "p").removeAttributeNS("urn:b", "size")
print(len(root.childNodes), root.normalize(), len(root.childNodes), made.toxml())
for mistake in (
    lambda: made.appendChild(made.createElement("second")),
    lambda: root.firstChild.appendChild(root.lastChild),
    lambda: root.removeAttribute("missing"),
    lambda: root.firstChild.deleteData(99, 1),
    lambda: root.setAttributeNode(item.getAttributeNode("code")),
):
    try:
        mistake()
    except xml.dom.DOMException as error:
        print(type(error).__name__, error.code, error)
