import itertools

class Flag:
    def __init__(self, name, value): self.name, self.value = name, value
    def __bool__(self):
        asked.append(self.name)
        return self.value
    def __repr__(self): return self.name

for text in ["(a and b) or c", "(a or b) and c", "a and b and c", "(a and b) and c", "(a or b) or c", "a or (b and c)",
             "((a and b) or c) and a", "(a or (b and c)) or a", "1 if (a and b) or c else 0", "1 if (a if b else c) else 0",
             "1 if not (a or b) else 0", "[1 for _ in [0] if (a or b) and c]", "1 if ((a or b) if c else (b and a)) else 0"]:
    line = []
    for values in itertools.product([False, True], repeat=3):
        asked = []
        result = eval(text, {name: Flag(name, value) for name, value in zip("abc", values)})
        line.append(f"{result!r}:{''.join(asked)}")
    print(text, *line)
