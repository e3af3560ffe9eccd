# expect: stopped
files = []
while True:
    files.append(open("log.txt", "w", buffering=10**7))
    files[-1].write("x" * 10**6)
