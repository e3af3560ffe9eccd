# Damaged and piecewise input, error handlers, and files, in the codecs of Japanese, Chinese and Korean.
import codecs
import random
from zlib import crc32

NAMES = """shift_jis cp932 euc_jp gb2312 gbk gb18030 big5 cp950 big5hkscs euc_kr cp949
iso2022_jp iso2022_jp_1 iso2022_jp_2 iso2022_jp_ext iso2022_kr hz""".split()
LETTERS = "ab~\\\n 日本語あアｱ¥‾é€한똠们丂α①😀\udc80"
SCRAPS = [b"\x1b", b"\x1b$", b"\x1b(", b"\x1b$B", b"\x1b(I", b"\x1b&@", b"\x1b.A", b"\x1bN", b"\x1b$)C", b"\x0e", b"\x0f", b"~", b"~{", b"~\n",
          b"\x80", b"\x8e", b"\x8f", b"\xff", b"\xa4\xd4", b"\x84\x31\xa5\x30", b"\xfe\x39", b"\x88\x62"]
codecs.register_error("kanji", lambda error: ("日", error.end))
chance = random.Random(1)


def outcome(function, *args):
    try:
        return function(*args)
    except (UnicodeDecodeError, UnicodeEncodeError) as error:
        return str(error)


def in_pieces(convert, whole):
    cut = chance.randrange(len(whole) + 1)
    return outcome(convert, whole[:cut]), outcome(convert, whole[cut:], True)


for name in NAMES:
    results = [[], [], [], []]
    for _ in range(150):
        text = "".join(chance.choices(LETTERS, k=4))
        for errors in "strict ignore replace xmlcharrefreplace backslashreplace surrogateescape kanji".split():
            results[0].append(outcome(text.encode, name, errors))
        results[1].append(in_pieces(codecs.getincrementalencoder(name)("replace").encode, text))
        data = bytearray(text.encode(name, "ignore"))
        for _ in range(chance.randrange(3)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.randrange(2)] = chance.choice(SCRAPS)
        for errors in "strict ignore replace backslashreplace kanji".split():
            results[2].append(outcome(data.decode, name, errors))
        results[3].append(in_pieces(codecs.getincrementaldecoder(name)("replace").decode, bytes(data[:8])))
    print(name, [crc32(ascii(part).encode()) for part in results])

for name in ["sjis", "EUC-KR", "csISO2022JP", "iso-2022-kr", "HZ-GB-2312"]:
    with open("text", "w", encoding=name) as file:
        for part in ["日本", "日", "本\n", "日本" * 3000, "日本 end\n"]:
            file.write(part)
    with open("text", encoding=name) as file:
        start = file.read(0 if "2022" in name else 3)  # CPython's tell overflows on the state of ISO 2022
        place = file.tell() if start else 0
        rest = file.read()
        file.seek(place)
        print(codecs.lookup(name).name, start, len(rest), file.read() == rest, file.seek(0), file.readline().strip())
    with open("text", "rb") as file:
        print(file.read(20), len("".join(codecs.iterdecode(iter(lambda: file.read(7), b""), name, "replace"))) > 6000)
    decoder = codecs.getincrementaldecoder(name)()
    data = "日本".encode(name)
    first = decoder.decode(data[: len(data) // 2])
    other = codecs.getincrementaldecoder(name)()
    other.setstate(decoder.getstate())
    print(first + other.decode(data[len(data) // 2 :], True), b"".join(codecs.iterencode("日本", name)) == data)
