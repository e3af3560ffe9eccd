# expect: finishes
import functools, json, re
def heavy(n):
    return len([0] * 100_000) + len(str(n))
print(sum(map(heavy, range(100))), max(range(100), key=heavy), sorted(range(100), key=heavy)[-1])
print(functools.reduce(lambda total, n: total + heavy(n), range(100)))
print(len(re.sub("a", lambda match: str(heavy(1)), "a" * 100)))
print(len(json.dumps([object] * 100, default=lambda value: len(list(range(100_000))))))
class Row:
    def __repr__(self):
        return str(len(sorted(range(50_000))))
print(len(repr([Row()] * 100)))
