import re

scanner = re.Scanner([
    (r"\d+\.\d+", lambda s, text: float(text)),
    (r"\d+", lambda s, text: int(text)),
    (r"[a-z]\w*", lambda s, text: (text, s.match.span())),
    (r"[+=]", "operator"),
    (r"\s+", None),
], re.I)
print(scanner.scan("Sum = 3.5 + x1 + 42 ? rest"))
print(scanner.scan("café"))
print(re.Scanner([(r"\w+", 1)], re.U).scan("café"))
print(re.Scanner([("a*", 1), ("b", 2)]).scan("aab"))
print(re.Scanner([(b"a", 1)]).scan(b"aab"))
print(re.Scanner)
