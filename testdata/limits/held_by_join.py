# expect: stopped
def rows():
    yield "x" * 10**7 + str(id(object()))
    yield "".join(rows())
"".join(rows())
