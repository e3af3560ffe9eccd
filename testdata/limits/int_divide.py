# expect: stopped
a, b = (1 << 10**8) - 1, (1 << 5 * 10**7) - 12345
while True:
    a // b
