# Every sequence of one or two bytes and every character, in each codec, by digest.
import codecs
from zlib import crc32

characters = "".join(map(chr, range(0x20000, 0x2A6E0))) + "".join(map(chr, range(0x2F800, 0x2FA20))) + "\U0010ffff"
characters = "".join(map(chr, range(0x80, 0xD800))) + "".join(map(chr, range(0xE000, 0x10010))) + characters
high = [bytes([first, second]) for first in range(0x80, 0x100) for second in range(0x30, 0x100)]
low = [bytes([first, second]) for first in range(0x21, 0x7F) for second in range(0x21, 0x7F)]
pairs = b"      ".join(high)


def digest(name, data):
    return crc32(data.decode(name, "replace").encode())


for name in "shift_jis cp932 euc_jp gb2312 gbk gb18030 big5 cp950 big5hkscs euc_kr cp949".split():
    encoded = characters.encode(name, "replace")
    print(codecs.lookup(name).name, digest(name, pairs), crc32(encoded), digest(name, encoded))
print(digest("euc_jp", b" \x8f".join(high)))
for name in "iso2022_jp iso2022_jp_1 iso2022_jp_2 iso2022_jp_ext iso2022_kr hz".split():
    encoded = characters.encode(name, "replace")
    print(name, crc32(encoded), digest(name, encoded))
for escape in b"$B $@ $(D $(C $A (J".split():
    print(digest("iso2022_jp_2", b"\x1b" + escape + b"".join(low)))
print([digest("iso2022_jp_2", b"\x1b." + mark + b"".join(b"\x1bN%c" % c for c in range(256))) for mark in (b"A", b"F", b"B")])
