# Random values through dumps with random options, and damaged documents through loads.
import json

state = 20240229


def below(n):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 24) % n


def pick(options):
    return options[below(len(options))]


def text():
    return "".join(pick('ab "\\/\n\t\b\x00\x1f\x7f\x80é€\u2028😀\ud800\udc00xyzxyzxyz') for _ in range(pick([0, 1, 3, 9, 40])))


def atom():
    return pick([
        text, text, lambda: None, lambda: bool(below(2)), lambda: below(2000) - 1000, lambda: pick([1, -1]) * 3 ** below(70),
        lambda: below(10**9) / 10 ** below(12), lambda: float(f"{below(99) - 49}e{below(640) - 320}"), lambda: float(pick(["nan", "-0.0"])),
    ])()


def value(depth):
    kind = below(7) if depth else 0
    if kind in (3, 4):
        return pick([list, tuple])(value(depth - 1) for _ in range(below(5)))
    if kind > 4:
        return {pick("abcd") if below(8) else atom() if below(9) else (): value(depth - 1) for _ in range(below(5))}
    return atom() if below(60) else b"x"


def show(function, argument, **options):
    try:
        result = function(argument, **options)
    except (ValueError, TypeError) as e:
        print(ascii((argument, type(e).__name__, str(e), getattr(e, "__notes__", None))))
        return None
    print(ascii((argument, result)))
    return result


DUMP = {"indent": [0, 2, "\t"], "sort_keys": [True], "ensure_ascii": [False], "allow_nan": [False], "skipkeys": [True],
        "separators": [(",", ":"), (" , ", " : ")], "default": [repr, list], "cls": [json.JSONEncoder]}
LOAD = {"strict": [False], "object_hook": [sorted], "object_pairs_hook": [list], "parse_float": [str], "parse_int": [str],
        "parse_constant": [str], "cls": [json.JSONDecoder]}
for _ in range(2500):
    document = show(json.dumps, value(3), **{k: pick(v) for k, v in DUMP.items() if not below(4)})
    for _ in range(3 if document else 0):
        show(json.loads, document, **{k: pick(v) for k, v in LOAD.items() if not below(5)})
        at = below(len(document) + 1)
        document = document[:at] + pick(["", "", "\\u", "\\ud83d", "1e", *'{}[],:"\\ \n-+.0eEé']) + document[at + pick([0, 1, 1, 999]):]
