# expect: stopped
error = ValueError("x" * 10**5)
for _ in range(100):
    error = ExceptionGroup("level", [error] * 10)
error.split(KeyError)
