# expect: stopped
rows = [0] * 1_500_000
while True:
    rows.insert(0, rows.pop(0))
