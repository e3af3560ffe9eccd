"""Prints pages.txt, the single-byte encodings that x/text lacks. Run it with CPython 3.14."""

import codecs
from encodings.aliases import aliases

NAMES = """cp273 cp424 cp500 cp720 cp737 cp775 cp856 cp857 cp861 cp864 cp869 cp875 cp1006 cp1026 cp1125 hp_roman8
iso8859_11 koi8_t kz1048 mac_arabic mac_croatian mac_farsi mac_greek mac_iceland mac_latin2 mac_romanian mac_turkish
palmos ptcp154 tis_620""".split()

for name in NAMES:
    others = {"".join(filter(str.isalnum, alias.lower())) for alias, known in aliases.items() if known == name}
    table = bytes(range(256)).decode(name, "replace")
    # The ASCII half is left out where it is the usual one.
    table = table.removeprefix(bytes(range(128)).decode())
    print(codecs.lookup(name).name, ",".join(sorted(others)), table.encode("utf-16-be").hex(), sep=";")
