# expect: stopped
def key(n):
    return "x" * 10**7 + str(n) if n == 0 else max(range(2), key=key)
key(1)
