# expect: stopped
raise ValueError([["x" * 10**6] * 1000] * 1000)
