# Heaps and sorts order tuples as the operator does.
import heapq

nan = float("nan")
items = [(), (1,), (1, 2), (1, 2.5), (1.0, 2), (0.0, "b"), (-0.0, "a"), (nan, 1), (nan, 0), (1, 1, 1, 1, 2), (1, 1, 1, 1, 1), (1, 1, 1, 1),
         ("a" * 80, 1), ("a" * 80, 0), ("é", 0), ("z", 0), (True, 0), (None,), 1, 2.5, nan, "a"]
for a in items:
    row = ""
    for b in items:
        try:
            heap = [b]
            heapq.heappush(heap, a)
            assert a is b or (heap[0] is a) == (a < b) == (sorted([b, a])[0] is a), (a, b)
            row += str(int(a < b))
        except TypeError:
            row += "-"
    print(row)
