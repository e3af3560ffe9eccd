import re

t = "Call +1 (555) 010-9999 or mail Jo.Ex+a@ex-ample.co.uk; card 4111 1111 1111 1111, €1.234,56 on 2024-01-05. parseHTTPResponse naïve café 東京"
print(
    re.sub(r"(?<!\d)(?:\d[ -]?){12}(\d{4})\b", lambda m: "*" * 12 + m[1], t),
    re.findall(r"[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}", t, re.I),
    re.findall(r"[^\W\d_]++", t)[-3:],
    re.findall(r"[\u4e00-\u9fff]+|[\U0001F300-\U0001FAFF]", t),
)
print(
    re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", t.split()[-4]).lower(),
    re.subn(r"(?P<y>\d{4})-(\d\d)-(\d\d)", r"\3/\2/\g<y>", t)[1],
    re.escape("a.b c-d"),
    re.split(r"(?<=[.!?])\s+", "A. B? c"),
)
for p in r"\p{L}", r"(?<n>a)", r"[a-\d]", "a**", r"(?i", "a(?i)b":
    try:
        re.compile(p)
    except re.error as e:
        print(e)
