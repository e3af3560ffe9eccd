# expect: stopped
source = "x = [" + "a + 1, " * 5000 + "]"
codes = []
while True:
    codes.append(compile(source, "generated", "exec"))
