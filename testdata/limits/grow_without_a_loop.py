# expect: stopped
text = "x" * 10**7
eval("[" + "text[1:], " * 100 + "]")
