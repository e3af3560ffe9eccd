# expect: stopped
x = ((((("x" * 4000,) * 200,) * 200,) * 200,) * 200,) * 200
print(x)
