# expect: stopped
text = "é" * 5_000_000
while True:
    text.strip("ü" * 1_000_000 + "é")
