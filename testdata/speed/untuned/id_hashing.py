# Spreads keys over shards with hand-written hashes, and checks a Bloom filter.
MASK = (1 << 64) - 1

def fnv1a(text):
    h = 0xCBF29CE484222325
    for byte in text.encode():
        h = ((h ^ byte) * 0x100000001B3) & MASK
    return h

def mix(x):
    x = (x + 0x9E3779B97F4A7C15) & MASK
    x = ((x ^ (x >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    x = ((x ^ (x >> 27)) * 0x94D049BB133111EB) & MASK
    return x ^ (x >> 31)

def base62(n):
    digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    out = ""
    while n:
        n, r = divmod(n, 62)
        out = digits[r] + out
    return out

shards, bits, ids = [0] * 16, bytearray(1 << 16), set()
false_positives = 0
for i in range(45000):
    h = fnv1a("order:" + str(i))
    shards[h % 16] += 1
    places = [mix(h + k) % (len(bits) * 8) for k in range(3)]
    false_positives += all(bits[p >> 3] & 1 << (p & 7) for p in places)
    for p in places:
        bits[p >> 3] |= 1 << (p & 7)
    ids.add(base62(h)[:6])
print(shards[:4], false_positives, len(ids))
