# expect: stopped
import unicodedata
text = "a" + "\u0301\u0316" * 2_000_000
while True:
    unicodedata.normalize("NFC", text)
