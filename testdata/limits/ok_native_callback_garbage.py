# expect: finishes
rows = [range(50_000)] * 100
print(sum(map(len, map(list, rows))), len(max(rows, key=list)), sum(len(tuple(row)) for row in rows))
print(len([row for row in rows if [*row]]), len(list(filter(list, rows))))
