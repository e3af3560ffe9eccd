# Parses spreadsheet formulas into closures, and evaluates a sheet.
import operator

OPS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "%": operator.mod}

def tokenize(text):
    tokens, i = [], 0
    while i < len(text):
        c = text[i]
        if c.isspace():
            i += 1
        elif c.isalnum():
            j = i
            while j < len(text) and text[j].isalnum():
                j += 1
            tokens.append(("num" if c.isdigit() else "cell", text[i:j]))
            i = j
        else:
            tokens.append(("op", c))
            i += 1
    return tokens

class Parser:
    def __init__(self, tokens):
        self.tokens, self.pos = tokens, 0

    def peek(self):
        return self.tokens[self.pos] if self.pos < len(self.tokens) else (None, None)

    def take(self):
        self.pos += 1
        return self.tokens[self.pos - 1]

    def binary(self, operand, symbols):
        left = operand()
        while self.peek()[1] in symbols:
            left = (lambda op, a, b: lambda sheet: op(a(sheet), b(sheet)))(OPS[self.take()[1]], left, operand())
        return left

    def sum(self):
        return self.binary(self.product, ("+", "-"))

    def product(self):
        return self.binary(self.atom, ("*", "%"))

    def atom(self):
        kind, text = self.take()
        if kind == "num":
            value = int(text)
            return lambda sheet: value
        if kind == "cell":
            return lambda sheet: sheet[text]
        inner = self.sum()
        self.take()
        return inner

formulas = {}
for row in range(1, 3001):
    for i, col in enumerate("ABCD"):
        other = "ABCD"[(i + row) % 4]
        formulas[f"{col}{row}"] = Parser(tokenize(f"({col}{row - 1} * {row % 13 + 2} + {other}{row - 1} - 7) % 10007")).sum()
for start in range(8):
    sheet = {f"{col}0": start + i for i, col in enumerate("ABCD")}
    for cell, formula in formulas.items():
        sheet[cell] = formula(sheet)
    print(sheet["D3000"])
