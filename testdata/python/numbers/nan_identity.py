import array, collections, json, math, struct
a, b = float("nan"), float("nan")
print(a is a, a is b, a in [a], a in [b], [a] == [a], [a] == [b], len({a, a, b}), {a: 1}.get(b), math.nan is math.nan, float(a) is a)
print(sorted(collections.Counter(map(float, "nan 1 nan 1".split())).values()), len(set(json.loads("[NaN, NaN]"))))
print(struct.pack("<dfe", a, a, a).hex(), struct.pack(">d", float("-nan")).hex(), array.array("d", [b]).tobytes().hex(), math.copysign(1, float("-nan")), repr(a))
