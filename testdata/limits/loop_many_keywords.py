# expect: stopped
arguments = {f"a{n}": n for n in range(60_000)}
exec(f"def f({', '.join(arguments)}): pass")
while True:
    f(**arguments)
