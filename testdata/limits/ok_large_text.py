# expect: finishes
text = "word " * 3_000_000
print(len(text.upper()), len(text.replace("word", "term")), len(text.encode().decode()), len(f"{text}!"), len("".join([text, "!"])))
