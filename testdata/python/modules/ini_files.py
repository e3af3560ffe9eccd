import configparser
import io
from configparser import ConfigParser, ExtendedInterpolation, RawConfigParser


def attempt(function):
    try:
        print(repr(function()))
    except Exception as e:
        print(type(e).__name__, e, e.args)


def parsed(text, kind=ConfigParser, **options):
    parser = kind(**options)
    parser.read_string(text)
    return parser


def contents(parser):
    return {name: dict(section) for name, section in parser.items()}


def written(parser, **options):
    parser.write(out := io.StringIO(), **options)
    return out.getvalue()


TEXT = """
# comment
[DEFAULT]
Root = /srv
retries: 3
[web server]
  path = %(root)s/www ; not a comment
  ratio = 50%%
  on = Yes
  url = http://x:80/?a=b
  lines = one
     two
     ; skipped

     three

[empty]
blank =
"""
config = parsed(TEXT)
web = config["web server"]
print(contents(config), config.sections(), config.options("empty"), config.items("web server", raw=True), len(config), len(web), web)
print(web.getint("retries"), web.getboolean("on"), web.getfloat("none", 1.5), web.get("none"), "ROOT" in web, config.has_option("x", "y"))
print(config.get("web server", "path", vars={"ROOT": 1}), config.get("x", "y", fallback=None), config.getint("empty", "z", fallback=0))
config["new"] = {"N": 1, "t": True}
config["new"]["more"] = "x\ny"
del config["empty"]["blank"]
print(config.remove_section("web server"), config.remove_option("new", "zz"), written(config), written(config, space_around_delimiters=False))
with open("a.ini", "w") as file:
    config.write(file)
again = ConfigParser({"extra": 5})
print(again.read(["missing.ini", "a.ini"]), contents(again), again.popitem()[0], again.sections())

for options in {"inline_comment_prefixes": ";"}, {"interpolation": None}, {"kind": RawConfigParser}, {"empty_lines_in_values": False}, {"delimiters": ["="]}, {"default_section": "empty"}:
    attempt(lambda: contents(parsed(TEXT, **options)))
for text in "a=1", "[a]\n[a]", "[a]\nk=1\nK=2", "[a]\nfoo\n=3\nbar", "[a]\nk\n  more", "[a] x\nk=[b]":
    for options in {}, {"strict": False, "allow_no_value": True, "allow_unnamed_section": True}:
        attempt(lambda: written(parsed(text, **options)))
for value in "%x", "%(x", "%(q)s", "%(k)s", "%(J)s%%":
    attempt(lambda: parsed("[a]\nj=%%\nk=" + value)["a"]["k"])
for value in "$x", "${x", "${a:b:c}", "${q}", "${z:q}", "${b:v}$$", "${k}":
    attempt(lambda: parsed("[b]\nw=1\nv=${w}2\n[a]\nk=" + value, interpolation=ExtendedInterpolation())["a"]["k"])
small = parsed("[a]\nk=x, y", converters={"list": lambda text: text.split(", ")})
for case in (
    lambda: small.set("a", "k", "5%"), lambda: small.set("a", "k", 5), lambda: small.set("a", 1, "5"), lambda: small.set("b", "k", ""),
    lambda: small.add_section(1), lambda: small.add_section("DEFAULT"), lambda: small.add_section("a"), lambda: small.pop("DEFAULT"),
    lambda: small["b"], lambda: small["a"]["z"], lambda: small.get("a", "z"), lambda: small.getboolean("a", "k"), lambda: small.getint("b", "k"),
    lambda: (small.getlist("a", "k"), small["a"].getlist("k"), small["a"].getlist("z", [])), lambda: small.read_dict({"c": {"a=b": 1}}), lambda: written(small),
):
    attempt(case)
exact = ConfigParser()
exact.optionxform = str
exact.read_string("[a]\nKey=1")
print(contents(exact), issubclass(configparser.MissingSectionHeaderError, configparser.Error))
