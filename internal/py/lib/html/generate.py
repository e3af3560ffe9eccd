"""Print entities.txt: the named character references of HTML 5, then a blank line, then those of HTML 4."""

from html.entities import html5, name2codepoint

for name, text in html5.items():
    print(name, *(f"{ord(c):x}" for c in text))
print()
for name, number in name2codepoint.items():
    print(name, f"{number:x}")
