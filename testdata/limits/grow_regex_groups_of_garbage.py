# expect: either
import json, re
parts = []
for n in range(200):
    padding = " " * 5_000_000
    parts += re.match(r"\w+", "head" + padding)[0], json.loads('{"key": "value"}' + padding), ("head" + padding).split()
