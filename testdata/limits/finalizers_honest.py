# expect: finishes
def pieces(size):
    data = b"x" * size
    try:
        yield len(data)
    finally:
        closed.append(size)


closed = []
print(sum(next(pieces(5_000_000)) for _ in range(100)))
