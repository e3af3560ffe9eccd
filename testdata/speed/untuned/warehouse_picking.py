# Batch orders into trolley loads with a knapsack table, then plan each walk through the warehouse.
import random
from collections import deque
from functools import cache
from itertools import pairwise
from typing import NamedTuple

N = 2000
random.seed(107)
WIDTH, DEPTH, CAPACITY, DOCK = 31, 21, 60, (0, 0)
FLOOR = {(x, y) for x in range(WIDTH) for y in range(DEPTH) if x % 3 == 0 or y % 10 == 0}
BINS = {f"{chr(65 + x // 3)}-{y:02d}": (x, y) for x, y in sorted(FLOOR) if y % 10}


class Order(NamedTuple):
    number: int
    weight: int
    urgency: int
    bins: list[str]


@cache
def distances_from(start):
    steps, queue = {start: 0}, deque([start])
    while queue:
        x, y = cell = queue.popleft()
        for neighbour in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if neighbour in FLOOR and neighbour not in steps:
                steps[neighbour] = steps[cell] + 1
                queue.append(neighbour)
    return steps


def best_load(orders):
    table = [[0] * (CAPACITY + 1)]
    for order in orders:
        last = table[-1]
        table.append([max(last[w], last[w - order.weight] + order.urgency) if w >= order.weight else last[w] for w in range(CAPACITY + 1)])
    load, room = [], CAPACITY
    for i in range(len(orders), 0, -1):
        if table[i][room] != table[i - 1][room]:
            load.append(orders[i - 1])
            room -= orders[i - 1].weight
    return load


codes = list(BINS)
waiting = [Order(i, random.randint(3, 22), random.randint(1, 9), random.sample(codes, random.randint(1, 6))) for i in range(N)]
walks = []
while waiting:
    load = best_load(waiting[:50])
    taken = {order.number for order in load}
    waiting = [order for order in waiting if order.number not in taken]
    stops, route = {BINS[code] for order in load for code in order.bins}, [DOCK]
    while stops:
        route.append(min(stops, key=lambda stop: (distances_from(route[-1])[stop], stop)))
        stops.remove(route[-1])
    walks.append((sum(distances_from(a)[b] for a, b in pairwise(route + [DOCK])), sorted(taken)))
print("{} loads, {:,} steps".format(len(walks), sum(steps for steps, _ in walks)))
print("longest:", max(walks), "shortest:", min(walks))
