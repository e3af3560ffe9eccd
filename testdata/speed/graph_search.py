# Shortest paths, breadth-first search on a grid, and union-find.
import heapq
from collections import defaultdict, deque

N = 6000
graph = defaultdict(list)
for i in range(N):
    for k in (1, 7, 131):
        graph[f"n{i}"].append((f"n{(i * k + k) % N}", 1 + (i + k) % 19))


def distances(source):
    best, heap = {source: 0}, [(0, source)]
    while heap:
        cost, node = heapq.heappop(heap)
        if cost > best[node]:
            continue
        for other, weight in graph[node]:
            if cost + weight < best.get(other, float("inf")):
                best[other] = cost + weight
                heapq.heappush(heap, (cost + weight, other))
    return best


def flood(size):
    seen, queue, far = {(0, 0)}, deque([(0, 0, 0)]), 0
    while queue:
        x, y, far = queue.popleft()
        for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            nx, ny = x + dx, y + dy
            if 0 <= nx < size and 0 <= ny < size and (nx * ny) % 11 != 7 and (nx, ny) not in seen:
                seen.add((nx, ny))
                queue.append((nx, ny, far + 1))
    return far + len(seen)


def components(n):
    parent = list(range(n))

    def find(x):
        while parent[x] != x:
            parent[x] = parent[parent[x]]
            x = parent[x]
        return x

    for i in range(0, n, 2):
        parent[find(i)] = find(i * 7919 % n)
    return len({find(i) for i in range(n)})


print(sum(sum(distances(f"n{s}").values()) + flood(110) + components(20000) for s in range(10)))
