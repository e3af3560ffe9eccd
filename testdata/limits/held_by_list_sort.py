# expect: stopped
def key(n):
    rows = ["x" * 10**7 + str(i) for i in range(2)]
    rows.sort(key=key)
key(0)
