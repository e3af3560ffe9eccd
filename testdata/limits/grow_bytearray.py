# expect: stopped
data = bytearray()
while True:
    data += b"x" * 4096
