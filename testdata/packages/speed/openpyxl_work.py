import openpyxl

import io

book = openpyxl.Workbook()
for row in range(1500):
    book.active.append([row, f"name {row}", row * 1.5, row % 7 == 0, "text"])
book.save(file := io.BytesIO())
result = list(openpyxl.load_workbook(file).active.values)
assert sum(row[0] for row in result) == 1499 * 750
