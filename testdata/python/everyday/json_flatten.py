import json, collections, decimal, functools, operator

doc = json.loads(
    '{"a":{"b":[1,{"c":null}],"d":1.10,"e":1e400,"big":12345678901234567890,"s":"\\ud83d\\ude00"}}',
    parse_float=decimal.Decimal,
    object_pairs_hook=collections.OrderedDict,
)


def walk(o, p=()):
    match o:
        case collections.abc.Mapping():
            for k, v in o.items():
                yield from walk(v, (*p, k))
        case [*xs]:
            for i, v in enumerate(xs):
                yield from walk(v, p + (i,))
        case _:
            yield p, o


print({".".join(map(str, p)): v for p, v in walk(doc)}, doc)


class Enc(json.JSONEncoder):
    def default(self, o):
        return float(o) if isinstance(o, decimal.Decimal) else super().default(o)


print(json.dumps(doc, cls=Enc, indent="\t", ensure_ascii=False, sort_keys=True))
s, i, dec = '{"a":1} [2]\n"x" {bad', 0, json.JSONDecoder()
while i < len(s):
    try:
        o, i = dec.raw_decode(s, i)
        print(o)
        i += 1
    except json.JSONDecodeError as e:
        print(e, e.pos, e.lineno, e.colno, e.msg)
        break
for bad in "{'a':1}", "[1,]", '{"a":1,}', "", "```json\n{}", b"\xff", None:
    try:
        json.loads(bad)
    except Exception as e:
        print(type(e).__name__, e)
