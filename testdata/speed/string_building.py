# Slugs, run-length codes, ciphers and wrapped text, a character or a word at a time.
WORDS = "The quick brown Fox jumps over 12 lazy dogs, and then naps in the café".split()
titles = [" ".join(WORDS[(i + k * 3) % len(WORDS)] for k in range(3 + i % 8)) for i in range(1500)]


def slug(title):
    kept = "".join(c if c.isalnum() else "-" for c in title.lower())
    return "-".join(part for part in kept.split("-") if part)


def run_lengths(text):
    out, i = "", 0
    while i < len(text):
        j = i
        while j < len(text) and text[j] == text[i]:
            j += 1
        out += text[i] + str(j - i)
        i = j
    return out


def shift(text, by):
    return "".join([chr((ord(c) - 97 + by) % 26 + 97) if "a" <= c <= "z" else c for c in text])


def wrap(text, width):
    lines, line = [], ""
    for word in text.split():
        if len(line) + len(word) >= width:
            lines.append(line.rstrip().ljust(width, "."))
            line = ""
        line += word + " "
    return lines


check = 0
for rnd in range(8):
    for title in titles:
        check += len(slug(title)) + len(run_lengths(title)) + shift(title, rnd).count("e")
        check += len("%s: %5d" % (title[::-1].upper(), rnd)) + len("<{}|{:>8}>".format(title[:10], title.replace("o", "0")[-5:]))
    check += len(wrap(" ".join(titles), 60))
print(check)
