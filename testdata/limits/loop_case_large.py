# expect: stopped
text = "ßİ" * 4_000_000
while True:
    text.title()
