# expect: stopped
compile("x = [" + "a,b," * 10**7 + "]", "generated", "exec")
