# expect: stopped
import time
text = "x" * 10_000_000
while True:
    time.sleep(1e-6)
    text.swapcase()
