# expect: finishes
kept = list(range(1000))
for attempt in range(3):
    chunks = []
    try:
        while len(chunks) < 100:
            chunks.append(bytes(10**6))
    except MemoryError:
        pass
    del chunks
    print(len(bytes(40 * 10**6)), sum(kept))
