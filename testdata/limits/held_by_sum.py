# expect: stopped
def rows():
    yield [0] * 10**5
    yield sum(rows(), [])
sum(rows(), [])
