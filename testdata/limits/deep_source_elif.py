# expect: either
exec("x = 0\nif x: pass\n" + "elif x: pass\n" * 10**5)
