def show(lines):
    for line in lines.strip().split("\n"):
        try:
            result = ascii(eval(line))
        except Exception as e:
            result = ascii(f"{type(e).__name__}: {e}")
        print(line, "->", result)


class S(str):
    pass


class Two:
    def __index__(self):
        return 2


class Shown:
    def __str__(self):
        return S("shown")


show(r'''
str(), str(object=1), str(b"a"), str(b"\xc3\xa9", "utf-8"), str(b"\xff", errors="replace"), str(encoding="x"), S(12)
str("a", "utf-8")
str(1, "utf-8")
str(b"a", 1)
str(b"a", "nope")
str(Shown()), type(S("a") + S("")), type(S("a").strip()), type(S("a")[:]), type(str(S("a"))), type("".join([S("a")]))
repr("a'b"), repr('a"b\''), repr("\0\x7f\x80\xa0\xad\xe9\u200b\ud800\U0001f600\U000e0001\n\\")
"abc"[Two()], "abc"[:Two()], "ab" * Two(), -1 * "a", "a" * True
"abc"[3]
"abc"["a"]
"abc"[10**30]
"abc"[::0]
"abc"[1.0:]
"ab" * 10**30
"ab" * 2**62
"ab" * 1.0
"a" + 1
"a" < 1
1 in "a"
"a".find(1)
"a".rindex("b")
"a".count(None)
"a".find("a", "b")
"a".find()
"a".split(1)
"a".split("")
"a".split(maxsplit="1")
"a b c".rsplit(maxsplit=1), "a,b".split(sep=","), "a\r\nb".splitlines(keepends=True), "aaa".replace("a", "b", count=2)
"a".lstrip(1)
"a".startswith(1)
"a".endswith(("b", 1))
"a".replace("a", 1)
"a".partition(1)
"a".rpartition("")
"a".removeprefix(1)
"a".center(3, 1)
"a".center(3, "ab")
"a".ljust(2.0)
"a".expandtabs(2**40)
"".join(1)
"".join(["a", 1])
"".join(c for c in "ab"), ", ".join({"a": 1, "\xe9": 2})
"\xdf\u0149\u01f0\ufb03".upper(), "\u0130\u03a3A\u03a3 A\u03a3'b A.\u03a3.".lower(), "\u01c6a \ufb01x".title(), "\u1e9e\u03c2\uab70".casefold()
"\xb2".isdigit(), "\xb2".isdecimal(), "\u4e09".isnumeric(), "\xbd".isalnum(), "\xaa".islower(), "\u01c5".istitle()
"abc".translate({97: None, 98: "xy", 99: 0xE9}), "abc".translate("0" * 98), str.maketrans("ab", "cd", "b"), str.maketrans({"a": 1})
"a".translate({97: 1.0})
"a".translate({97: -1})
"a".translate(1)
str.maketrans("a", "bc")
str.maketrans("a")
str.maketrans({"ab": 1})
str.maketrans(1, "a")
chr(0xD800), ord("\U0010ffff"), ord(b"\xff"), ord(bytearray(b"a")), ascii(["\xe9"])
chr(0x110000)
chr("a")
ord("ab")
ord(1)
("a" * 5000 + "b").find("a" * 100 + "b"), ("b" + "a" * 5000).rfind("b" + "a" * 100), ("ab" * 500).count("ab" * 40)
("a" * 200000).find("a" * 50000 + "b" + "a" * 50000), ("\xe9" * 300 + "x").index("\xe9" * 70 + "x")
''')
