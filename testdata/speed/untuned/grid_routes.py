# Finds regions and cheapest routes on a warehouse map.
import heapq
from collections import deque

SIZE = 170
cost = {(x, y): (x * 7 + y * 13 + x * y) % 9 + 1 for x in range(SIZE) for y in range(SIZE) if (x * x + 3 * y * y + x * y) % 11}

def neighbours(cell):
    x, y = cell
    return [n for n in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if n in cost]

def regions():
    seen, sizes = set(), []
    for start in cost:
        if start in seen:
            continue
        seen.add(start)
        queue, size = deque([start]), 0
        while queue:
            size += 1
            for n in neighbours(queue.popleft()):
                if n not in seen:
                    seen.add(n)
                    queue.append(n)
        sizes.append(size)
    return sorted(sizes, reverse=True)

def route(start, goal):
    best, came, heap = {start: 0}, {}, [(0, start)]
    while heap:
        spent, cell = heapq.heappop(heap)
        if cell == goal:
            break
        if spent > best[cell]:
            continue
        for n in neighbours(cell):
            total = spent + cost[n]
            if total < best.get(n, float("inf")):
                best[n], came[n] = total, cell
                heapq.heappush(heap, (total, n))
    path = [goal]
    while path[-1] in came:
        path.append(came[path[-1]])
    return best.get(goal), len(path)

print(regions()[:3])
cells = list(cost)
for i in range(4):
    print(route(cells[i * 37], cells[-1 - i * 53]))
