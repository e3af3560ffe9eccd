# expect: either
parts = []
for n in range(200):
    text = str(n) * 3_000_000 + " tail,end"
    parts += text[-5:], text.rpartition(" ")[2], text.rsplit(",", 1)[1], text.encode()[-5:]
