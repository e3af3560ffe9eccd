import copy, io, xml.etree.ElementTree as ET
from xml.sax.saxutils import escape, quoteattr, unescape
def attempt(f, *a, **k):
    try: print(repr(f(*a, **k)))
    except Exception as e: print(type(e).__name__, e, getattr(e, "code", ""), getattr(e, "position", ""))
laughs = '<!DOCTYPE a [<!ENTITY e0 "' + "x" * 1000 + '">' + "".join(f'<!ENTITY e{i+1} "{f"&e{i};" * 10}">' for i in range(9)) + "]><a>&e9;</a>"
documents = ["", "hello", "hello world", '{"a": 1}', "<a", "<a>", "<a></b>", "<a/><b/>", "<a/>x", "<a b=1/>", "<a b/>", "<a b='1' b='2'/>", "<a b='1'c='2'/>", "<a b='<'/>", "<a b='&x;'/>", "<a>\n é & b</a>", "<a>&nbsp;</a>", "<a>&x y</a>", "<a>&#0;</a>",
    "<a>\x01</a>", "<a>]]></a>", "<x:a/>", "<1/>", " <?xml version='1.0'?><a/>", "<a><![CDATA[x", "<a><!-- a -- b --></a>", "</a>", "<a><!x></a>", b"<a>\xff</a>", "<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>", laughs,
    "<!DOCTYPE a SYSTEM 'a.dtd'><a>&e;</a>", "<!DOCTYPE a [<!ENTITY e SYSTEM 'e.txt'>]><a>&e;</a>", "<!doctype html><a/>",
    "<!DOCTYPE a [<!-- ] --><!ELEMENT a (b|c)*><!ENTITY e '<b>&#65;&amp;</b>'><!ENTITY t 'v'><!ATTLIST a d CDATA 'x' k (y|z) #IMPLIED>]><a c='&t;\n&#10;'>1&e;2</a>",
    "<?xml version='1.0' encoding='latin-1'?><a>é\r\n<![CDATA[<&]]><!--c--><?p x?>&lt;&#xe9;</a>".encode("latin-1"), "<a>é</a>".encode("utf-16"), "\ufeff<é-1.x/>",
    "<a xmlns='u' xmlns:p='v' p:k='1' k='2' xml:lang='en'><p:b xmlns:p='w'/><p:b/><c xmlns=''/></a>"]
for text in documents:
    attempt(lambda: ET.tostring(ET.fromstring(text)))
for text in documents[-5:]:
    print(ET.tostring(ET.fromstringlist([text[i:i + 1] for i in range(len(text))])) == ET.tostring(ET.XML(text)) == ET.tostring(ET.XML(text, ET.XMLParser(target=ET.TreeBuilder()))))
root = ET.XML("<r xmlns:n='u'><a id='1' k='x'>one<b>2</b>t</a><a id='2'><b>3</b><b>4</b><n:c id='3'/></a><d/></r>")
for path in ["a", "*", ".", "a/b", ".//b", "a/", "./a[@k]", "a[@id='2']/b[2]", "a[@id!='2']", ".//b[last()]", ".//b[last()-1]", "a[b='3']", "a[b]", './/b[.="4"]', ".//b/..", ".//n:c", ".//{*}c", ".//{u}*", "{}d", ".//*[@id]", "..", "/a", "z:a", "a[0]", "a[contains(@k,'x')]"]:
    attempt(lambda: [(e.tag, e.get("id"), e.text) for e in root.findall(path, {"n": "u"})])
print(root.findtext("d"), root.findtext("z", "-"), root.findtext("a/b"), root.find("z"), list(root.itertext()), [e.tag for e in root.iter()], len(list(root.iter("b"))), root[0].items(), root[0].keys(), root[-1].attrib)
twin = copy.deepcopy(root); twin.remove(twin[0]); twin.insert(0, ET.Comment("c")); twin[2:] = [ET.PI("p", "q")]; ET.SubElement(twin, "s", {"a": '"<\n'}, b="é").text = "&"; ET.indent(twin); ET.dump(twin)
for f in [lambda: root[9], lambda: root["a"], lambda: root.append(1), lambda: root.extend([1]), lambda: root.remove(twin), lambda: ET.Element("a", 1), lambda: ET.tostring(ET.Element("a", b=1)), lambda: ET.fromstring(None), lambda: ET.parse("absent.xml"), lambda: ET.tostring(root, method="x")]: attempt(f)
ET.register_namespace("n", "u")
for options in [dict(encoding="unicode", xml_declaration=True), dict(encoding="latin-1"), dict(method="html"), dict(method="text"), dict(short_empty_elements=False), dict(default_namespace="u")]: attempt(ET.tostring, root[1], **options)
ET.ElementTree(root).write("t.xml", "utf-8", True); print(open("t.xml").read(), ET.parse("t.xml").find("a/b").text)
stream = ET.iterparse(io.StringIO("<a xmlns='u'><!--c--><b>x</b></a>"), ("start", "end", "start-ns", "end-ns", "comment"))
print([(k, e.text if k == "comment" else getattr(e, "tag", e)) for k, e in stream], stream.root.tag)
print(ET.tostring(ET.XML("<a>x<!--c-->y</a>", ET.XMLParser(target=ET.TreeBuilder(insert_comments=True)))), ET.QName("u", "a"), escape("<&>"), unescape("&amp;lt;"), quoteattr('"\n'))
class Mine(ET.Element):
    def size(self): return len(self)
m = Mine("m", x="1"); m.append(Mine("n")); print(m.size(), ET.tostring(m), [type(e).__name__ for e in m.iter()], [e.tag for e in reversed(root)])
