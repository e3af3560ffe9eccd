# expect: stopped
key = ()
for _ in range(100):
    key = key, key
hash(key)
