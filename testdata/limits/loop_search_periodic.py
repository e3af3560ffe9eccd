# expect: stopped
text, needle = "a" * 20_000_000, "a" * 10_000 + "b" + "a" * 10_000
while True:
    needle in text, text.rfind(needle), text.count(needle)
