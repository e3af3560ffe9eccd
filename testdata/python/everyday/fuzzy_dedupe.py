import difflib, hashlib, re, itertools

names = ["Acme Corp.", "ACME Corporation", "Globex", "Globex LLC", "Initech"]
for a, b in itertools.combinations(names, 2):
    if (r := difflib.SequenceMatcher(None, a.lower(), b.lower()).ratio()) > 0.6:
        print(a, b, f"{r:.3f}")
print(
    difflib.get_close_matches("globx", names, cutoff=0.5),
    hashlib.blake2b(b"a", digest_size=8).hexdigest(),
    hashlib.md5(b"a", usedforsecurity=False).hexdigest()[:8],
    hashlib.sha3_256(b"").name,
)
a, b = "one\ntwo\nthree\n".splitlines(True), "one\ntoo\nthree\nfour".splitlines(True)
print(
    "".join(difflib.unified_diff(a, b, "a", "b", n=1)),
    "".join(difflib.ndiff(a, b)),
    "".join(difflib.context_diff(a, b)),
)
