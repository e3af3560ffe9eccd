# Stream events through generator stages and itertools.
from itertools import chain, groupby, islice


def events(n):
    for i in range(n):
        yield i, ("view", "click", "view", "buy")[i * 7 % 4], i * 7919 % 1000


def only(kinds, stream):
    for event in stream:
        if event[1] in kinds:
            yield event


def moving_sum(values, size):
    window, total = [], 0
    for v in values:
        window.append(v)
        total += v
        if len(window) > size:
            total -= window.pop(0)
        yield total


def flatten(nested):
    for item in nested:
        if isinstance(item, list):
            yield from flatten(item)
        else:
            yield item


def batches(stream, size):
    while batch := list(islice(stream, size)):
        yield batch


check = 0
for rnd in range(6):
    amounts = (amount for _, _, amount in only({"click", "buy"}, events(80000)))
    check += sum(max(batch) for batch in batches(moving_sum(amounts, 5), 50))
    check += sum(len(list(run)) ** 2 for _, run in groupby(events(20000), key=lambda e: e[2] // 300))
    check += sum(chain(flatten([[i, [i, [1, 2]], [[3]]] for i in range(4000)]), range(100)))
print(check)
