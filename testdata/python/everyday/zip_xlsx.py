import zipfile, io, xml.etree.ElementTree as ET, re

b = io.BytesIO()
NS = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
with zipfile.ZipFile(b, "w", zipfile.ZIP_DEFLATED) as z:
    z.writestr(
        "xl/s.xml",
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<ws xmlns="{NS}"><row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1"><v>4.5</v></c></row></ws>',
    )
with zipfile.ZipFile(b) as z, z.open("xl/s.xml") as f:
    t = ET.parse(f)
    print(
        [(c.get("r"), c.findtext("m:v", namespaces={"m": NS})) for c in t.iterfind(".//{*}c")],
        t.find(".//{*}c[@t='s']").attrib,
        z.testzip(),
        z.infolist()[0].file_size,
    )
    for ev, el in ET.iterparse(z.open("xl/s.xml"), ("start-ns", "end")):
        print(ev, el if ev != "end" else el.tag.rpartition("}")[2])
ET.register_namespace("", NS)
ET.indent(t)
print(ET.tostring(t.getroot(), encoding="unicode", xml_declaration=True))
