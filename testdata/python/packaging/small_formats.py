import codecs, datetime, encodings.aliases, encodings.idna, http.cookies, io, json.scanner, marshal, ntpath, plistlib
import quopri, re, stringprep, tokenize

jar = http.cookies.SimpleCookie('a=1; Path=/; Secure; b="x\\054 y"; expires=Wed, 21 Oct 2026 07:28:00 GMT')
jar["c"] = 'semi;colon "q"'
print(repr(jar), jar.output(sep="|"), http.cookies.SimpleCookie("Path=/; a=1"))

value = {"n": [1, 2.5, True, b"\0" * 60, {}], "when": datetime.datetime(2020, 1, 2), "s": "<é>"}
print(plistlib.dumps(value).decode(), plistlib.loads(plistlib.dumps(value)) == value)
print(plistlib.loads(b"bplist00\xd1\x01\x02Qa\xa2\x03\x04\x10\x01\t\x08\x0b\r\x10\x12" + bytes(6) + b"\1\1" + bytes(7) + b"\5" + bytes(15) + b"\x13"))
print(marshal.loads(marshal.dumps([1, 2**70, "é", b"x", (None, 1.5), {1: {2}}])), quopri.encodestring("é =".encode()))
print(stringprep.in_table_b1("\xad"), stringprep.map_table_b2("ß"), stringprep.in_table_d1("א"))
print([(tokenize.tok_name[t.type], t.string) for t in tokenize.generate_tokens(io.StringIO("if x:\n  f'a{b!r}' # c\n").readline)])

for path in r"C:\a\..\b/c.txt", r"\\host\share\d", "C:rel", "/x/", "":
    print(ntpath.splitroot(path), ntpath.split(path), ntpath.normpath(path), ntpath.isabs(path), ntpath.join(path, "z"), ntpath.splitext(path))
print(ntpath.relpath(r"C:\a\b", r"c:\A\c"), ntpath.commonpath([r"C:\a\b", "c:/a/c"]), ntpath.join(b"a", b"D:", b"b"))

for name in "cp273 cp720 cp864 hp-roman8 koi8-t mac-arabic mac-greek tis-620".split():
    text = bytes(range(20, 256, 7)).decode(name, "replace")
    print(codecs.lookup(name).name, ascii(text), text.encode(name, "replace").hex())
for text in "a+b é€x ~", "é-", "é+é.", "\U0001f600":
    print(text.encode("utf-7"), text.encode("utf-7").decode("utf-7") == text)
print(encodings.idna.ToASCII("bücher"), encodings.aliases.aliases["latin1"], encodings.normalize_encoding("UTF--8"))
print(codecs.charmap_decode(b"\0\1\2", "replace", "ab"), codecs.charmap_encode("ba", "strict", codecs.charmap_build("ab")))

decoder = json.JSONDecoder()
decoder.parse_string = lambda text, at, strict: (lambda s, end: (s.upper(), end))(*json.decoder.scanstring(text, at))
decoder.scan_once = json.scanner.py_make_scanner(decoder)
print(decoder.decode('{"k": ["v", 1.5, null, {}]}'))

for pattern in r"a(b|cd)*\d{2,3}", r"(?x) [^a] (?: x+ ) $ # c", r"(?P<n>[a-c\]])(?P=n)(?=x)\x41??", r"(a)?(?(1)bb|c)":
    tree = re._parser.parse(pattern)
    print(tree, tree.getwidth())
