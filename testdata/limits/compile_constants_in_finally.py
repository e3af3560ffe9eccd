# expect: either
source = "a = (" + "1," * 100_000 + ")"
for _ in range(30):
    source = "try: pass\nfinally:\n " + source.replace("\n", "\n ")
compile(source, "<made>", "exec")
