import gzip, io, random, textwrap, zlib

rng = random.Random(5)
for options in {}, {"subsequent_indent": "> "}, {"break_on_hyphens": False}, {"drop_whitespace": False}, {"max_lines": 4, "placeholder": "~"}, {"break_long_words": False}:
    results = []
    for _ in range(200):
        text = " ".join("".join(rng.choices(rng.choice(["ab", "abcdefg-", "abcdef\xa0"]), k=rng.randrange(30))) for _ in range(4))
        results.append(textwrap.wrap(text, rng.randrange(4, 9), **options))
    print(zlib.crc32(repr(results).encode()), results[0][:4])

parts = [rng.randbytes(size) * times for size in (0, 1, 400, 480, 490, 500, 510, 5000, 200_000) for times in (1, 30)]
packed = b"".join(gzip.compress(part, 1) + bytes(len(part) % 3) for part in parts)
print(gzip.decompress(packed) == b"".join(parts) == gzip.open(io.BytesIO(packed)).read())
for cut in 4, 9, 600:
    try:
        gzip.decompress(gzip.compress(parts[14])[:-cut])
    except EOFError as error:
        print(error)
