# A saved reference to a public function, class or method still means it, in whichever language that is written now.
import importlib

MODULES = """array ast base64 binascii bisect collections copy csv dataclasses datetime difflib enum fnmatch fractions functools hashlib
hmac html html.parser io ipaddress itertools json logging math operator os.path pathlib pickle pprint random re shlex statistics string
struct textwrap tokenize tomllib unicodedata urllib.parse uuid xml.etree.ElementTree""".split()


def members(owner):
    for name in getattr(owner, "__all__", None) or dir(owner):
        if not name.startswith("_") and callable(value := getattr(owner, name, None)):
            yield owner, name, value


rows = [row for module in MODULES for row in members(importlib.import_module(module))]
rows += [row for _, _, value in rows if isinstance(value, type) for row in members(value)]
# One variable each, so that a load names all that it omits.
globals().update({f"saved_{i}_{row[1]}": row for i, row in enumerate(rows)})
del rows
# checkpoint
rows = [row for name, row in list(globals().items()) if name.startswith("saved_")]
print(len(rows) > 1500, [(owner.__name__, name) for owner, name, value in rows if getattr(owner, name) != value])
