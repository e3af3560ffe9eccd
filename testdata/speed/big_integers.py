# Ints past 64 bits: hashes that overflow, digits of pi, Fibonacci numbers and modular powers.
import math


def fnv(data):
    h = 0xCBF29CE484222325
    for byte in data:
        h = (h ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return h


def lcg(x, n):
    for _ in range(n):
        x = (x * 6364136223846793005 + 1442695040888963407) % (2**61 - 1)
    return x


def pi_digits(n):
    q, r, t, k, digits = 1, 0, 1, 1, []
    while len(digits) < n:
        digit = (3 * q + r) // t
        if digit == (4 * q + r) // t:
            digits.append(digit)
            q, r = 10 * q, 10 * (r - digit * t)
        else:
            q, r, t, k = q * k, (2 * q + r) * (2 * k + 1), t * (2 * k + 1), k + 1
    return digits


def fibonacci(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a


check = fnv(b"the quick brown fox " * 15000) + lcg(7, 300000) + sum(pi_digits(1200))
check += sum(sum(map(int, str(fibonacci(n)))) for n in range(1000, 12000, 500))
check += sum(pow(3, 2**521 - 2 + n, 2**521 - 1) % 1000 for n in range(60)) + math.comb(3000, 1400) % 1000003 + math.isqrt(10**900) % 97
print(check)
