# Many short strs, made in every way, keep their own text, length and hash.
alphabet = "abé€😀0"
counts = {}
for i in range(30000):
    word = "".join(alphabet[i // 6**k % 6] for k in range(i % 7))
    line = f"{word},{i % 300},{word * 3}"
    first, number, last = line.split(",")
    assert first == word == line[: len(word)] == last[len(word) * 2 :] == word[:1] + word[1:]
    assert len(first) == i % 7 and hash(first) == hash(word) and first.isascii() == all(c in "ab0" for c in word)
    assert number == str(i % 300) and int(str(-i)) == -i
    counts[first] = counts.get(word, 0) + 1
print(len(counts), counts["é€"], counts[""])
print([("a" * n + "é" + "a" * m).isascii() or ("a" * (n + m)).isascii() for n in range(10) for m in range(10)].count(True))


class Own(float):
    def __format__(self, spec):
        return f"own {spec}"


for v in 5, -2.5, "é", True, 2**70, Own(1), None:
    for show in (lambda: f"{v:06}", lambda: f"{v:,}", lambda: f"{v:.1s}", lambda: f"{v:>7.2f}", lambda: f"{v!r:^9}", lambda: f"{v:..}"):
        try:
            print(show(), end=" | ")
        except (ValueError, TypeError) as e:
            print(e, end=" | ")
    print()
