# expect: stopped
def rows():
    yield "x" * 10**7 + str(id(object()))
    first, second = rows()
first, second = rows()
