import string, shlex, textwrap, difflib, unicodedata as u
from string.templatelib import Interpolation, Template, convert


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            result = ascii(eval(line))
        except Exception as e:
            result = ascii(f"{type(e).__name__}: {e}")
        print(line, "->", result)


class Percent(string.Template):
    delimiter = "%"
    idpattern = r"[a-z.]+"


class Lenient(string.Formatter):
    def get_value(self, key, args, kwargs):
        return kwargs.get(key, "?")


x = 3
form = string.Formatter()
show(r'''
string.capwords(" ab  cD "), string.capwords("a-b", "-"), string.printable
string.Template("$a ${b}c $$").substitute({"a": 1, "b": 0}, b=2), string.Template("$a $ ${b").safe_substitute(), Percent("%a.b %%").substitute({"a.b": 1})
string.Template("$a").substitute()
string.Template("a\nb $1").substitute()
string.Template("$b $a $b $").get_identifiers(), string.Template("$").is_valid()
form.format("{} {!r:>{}} {a[0].real}", 1, "b", 5, a=[2]), list(form.parse("a{{b{0!r:x}c")), Lenient().format("{a}{b}", a=1)
form.format("{} {0}", 1)
form.format("{!x}", 1)
t"a{x!r:>{x}}b{x=}", t"{x}".values, list(t"a{x}" + t"b"), Template("a", "b", Interpolation(1)).strings, convert("\xe9", "a")
t"a" + "b"
Template(1)
Interpolation(1, "x", "z")
convert(1, "z")
shlex.split("a 'b c' \"d\\\"e\" f\\ g '' #h"), shlex.split("a #b", comments=True), shlex.quote("a'b"), shlex.join(["a", "", "b c"])
list(shlex.shlex("a&&b|c.d 'e'", punctuation_chars=True))
shlex.split("'a")
textwrap.fill("A well-known fact--is wrapped. Twice", 12, subsequent_indent="> "), textwrap.shorten("one two  three", 12)
textwrap.dedent("  a\n   \n    b\n"), textwrap.indent("a\n\nb", "# "), textwrap.wrap("aaaaaaaaaa", 4, max_lines=2, placeholder="~")
textwrap.wrap("a", 0)
difflib.get_close_matches("appel", ["ape", "apple", "peach"]), difflib.SequenceMatcher(None, "abxcd", "abcd").get_matching_blocks()
list(difflib.unified_diff(["a\n", "b\n"], ["a\n", "c\n"], "x", "y")), list(difflib.ndiff(["one line\n"], ["one lime\n"]))
list(difflib.unified_diff("a", "b"))
u.normalize("NFKD", "\ufb01\xe9\ud800"), u.normalize("NFC", "e\u0301"), u.is_normalized("NFD", "\xe9"), u.name("\xe9"), u.lookup("snowman")
u.category("\u0378"), u.numeric("\xbd"), u.digit("\xb2"), u.decimal("a", None), u.east_asian_width("\u4e00"), u.combining("\u0301")
u.decomposition("\xbd"), u.decomposition("\uac01"), u.bidirectional("\u05d0"), u.mirrored("(")
u.name("\0")
u.category("ab")
u.name("ab")
u.category(1)
u.lookup("nope")
u.normalize("X", "a")
''')
