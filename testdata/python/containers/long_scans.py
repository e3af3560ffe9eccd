# Searches, comparisons and conversions of long sequences, with the deciding item on each side of a stride.
from collections import Counter, deque

nan = float("nan")
for filler, larger in (1, 2), ("a", "b"), ((1, 2), (1, 3)), (0.0, 0.5), ([1], [2]):
    results = []
    for size in 0, 6, 7, 255, 256, 257, 258, 600:
        same = [filler] * size
        for left, right in (same, same[:]), (same, same + [filler]), (same + [larger], same + [filler]), (same + [filler, larger], same + [larger]):
            results += [left == right, left < right, right < left, tuple(left) >= tuple(right)]
    print("".join("01"[result] for result in results))
floats = [1.5] * 300 + [nan, -0.0, 3]
print(floats.index(nan), floats.index(0.0), floats.index(3.0), float("nan") in floats, 2.5 in floats)
for text in "", "abca", "abcé":
    print(list(text), sorted(set(text)), list(reversed(text)), Counter(text), list(map(ord, text)), [0, *text])
ring = deque(range(5), maxlen=6)
ring.extendleft("abc")
print(list(ring), [0, *ring], sorted(map(str, ring)))
for size in 5, 32, 33, 300, 1000:
    print(list(set([i * 37 % 1009 for i in range(size)]))[-6:], len(set(tuple(range(40)) * size)))
