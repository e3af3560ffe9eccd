import decimal, io, tomllib
documents = ['a = 1_000 # c\n"b c".d = -0.5e3\n\n[t . u]\nx = [1, "two", [0xff, 0o7, 0b1], {y.z = true, w = +inf},\n # c\n]\n[t]\nk = false\n[[r]]\nn = 1\n[r.s]\n[[r]]\n[[r.q]]',
    'd = 1979-05-27\nt = 07:32:00.1234567\nm = 1979-05-27t07:32:00z\no = 1979-05-27 07:32:00.5-07:00\nl = 1979-05-27T07:32:00',
    'a = "\\t\\u00e9\\U0001F600\'"\nb = \'c:\\x"\'\nc = """\nx\\\n   y\n"z"""""\nd = \'\'\'\nq\'\'\'\'\r\ne = ""',
    "a", "a =", "a = 01", "= 1", "a = 1\na = 2", "[a]\n[a]", "[a", "[[a]", "a = 1\n[a]", "a = {}\n[a.b]", "a = []\n[[a]]", "[a]\n[[a]]", "[[a]]\n[a]", "a.b = 1\n[a]", "[a.b]\n[a]\nb.c = 1", "a = {}\na.b = 1", "a = {b = 1, b = 2}",
    "a = {b = 1,}", "a = {b = 1\n}", "a = [1 2]", 'a = "x', 'a = "x\ny"', "a = 'x", 'a = "\\q"', 'a = "\\u12"', 'a = "\\ud800"', "a = 2023-02-30", "a = True", "# \x01", "a. = 1", b""]
for text in documents:
    try: print(tomllib.loads(text))
    except Exception as e: print(type(e).__name__, e)
print(tomllib.load(io.BytesIO(b"a = 1.10"), parse_float=decimal.Decimal))
