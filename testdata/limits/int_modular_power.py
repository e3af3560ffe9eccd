# expect: stopped
pow(3, (1 << 10**6) - 1, (1 << 10**6) + 1)
