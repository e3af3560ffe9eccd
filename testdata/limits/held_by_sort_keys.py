# expect: stopped
sorted(range(10**5), key=lambda n: "x" * 10**5 + str(n))
