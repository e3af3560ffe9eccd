import collections
import io
import json
import json.decoder
from json.encoder import encode_basestring_ascii


def show(function, *args, **options):
    try:
        print(ascii(function(*args, **options)))
    except RecursionError:
        print("RecursionError")
    except Exception as e:
        print(type(e).__name__, ascii(str(e)), getattr(e, "__notes__", ""))


for document in [
    "", "[", "[1", "[1,", "[1, ]", "{", '{"a"', '{"a":', '{"a":1', '{"a":1,', '{"a":1 , }', "{'a': 1}", '"a', '"a\\', '"\\x"', '"\\u12"',
    '"\\ud800\\u12zz"', '"\\ud83d\\ude00\\ud83d"', '"a\nb"', "-", "1.", "1e", "01", "\ufeff1", "1 2", "-Infinity", "nul", "1e999", "-0", "-0.0",
    '["é",\n"€" x]', '{"a": 1, "b": 2, "a": 3}', "9007199254740993", "-9223372036854775809", "1.0", "1" * 5000, "[" * 1000000,
    b"\xef\xbb\xbf1", b"\xff", bytearray(b"[1]"), '"é"'.encode("utf-16"), '"é"'.encode("utf-32-be"), "1".encode("utf-16-le"), None,
]:
    show(json.loads, document)

rows = json.loads('[{"a": 1, "b": 2}, {"a": 3, "b": 4}, {"a": 5, "b": 6}, {"b": 7, "a": 8}, {"a": 9}]')
rows[0]["c"] = 0
del rows[1]["a"]
print(rows, json.loads('{"a": 0, "b": 0}'), sum(json.loads(json.dumps(list(range(5000))))))
print(json.loads('{"a": {"b": "[1]"}, "c": [2]}', object_hook=lambda d: {k: json.loads(v) if k == "b" else v for k, v in d.items()}))


class Point:
    pass


class Name(str):
    pass


class Level(int):
    def __repr__(self):
        return "Level"


cycle = []
cycle.append(cycle)
ordered = collections.OrderedDict(a=1, b=2)
ordered.move_to_end("a")
for value, options in [
    ({"a": [1, (Point(),)]}, {}), (cycle, {}), (cycle, {"check_circular": False}), ([{(1,): 1}], {}), ({1e999: 1}, {"allow_nan": False}),
    (Point(), {"default": lambda o: o}), ({(1,): 1}, {"skipkeys": True, "indent": 1}), ([1], {"indent": 1.5}), ([[], {}, [1]], {"indent": -1}),
    ([1], {"separators": ","}), ([1], {"foo": 1}), ({1: 1, "a": 2}, {"sort_keys": True}), ({10: 1, 9: 2}, {"sort_keys": True}),
    ("\x7f\u2028😀\ud800", {}), ("\x7f\u2028😀\ud800", {"ensure_ascii": False}), ({None: 1.0, True: 1e22, 1.5: 2**70}, {}),
    ({Name("k"): [Level(3)], Level(1): Name("v")}, {}), (ordered, {}), (collections.Counter("aab"), {}), ({1, 2}, {"default": sorted}),
    (collections.namedtuple("P", "x y")(1, 2), {}), ({}.keys(), {}),
]:
    show(json.dumps, value, **options)


class Encoder(json.JSONEncoder):
    def __init__(self, *, label="point", **options):
        super().__init__(**options)
        self.label = label

    def default(self, o):
        return self.label if isinstance(o, Point) else super().default(o)


class Decoder(json.JSONDecoder):
    def __init__(self, **options):
        super().__init__(object_hook=len, **options)


show(json.dumps, [Point()], cls=Encoder, label="p", indent=1)
show(json.dumps, [b""], cls=Encoder)
show(json.loads, ' [{"a": 1}, 1.5] ', cls=Decoder, parse_float=str)
for arguments in [('é {"a": "é"} rest', 2), (" 1",), ("1", 5), ("1", -1), (b"1",)]:
    show(json.JSONDecoder().raw_decode, *arguments)
file = io.StringIO()
json.dump({"a": Point()}, file, cls=Encoder)
file.seek(0)
print(json.load(file), json.decoder.scanstring('"a\\n" b', 1), encode_basestring_ascii("é"), "".join(Encoder().iterencode([1, 2])))
error = json.JSONDecodeError("m", "a\nb", 2)
print(vars(error), error.args, error.__reduce__(), json.decoder.JSONDecodeError is json.JSONDecodeError)
