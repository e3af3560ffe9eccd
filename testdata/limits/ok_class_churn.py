# expect: finishes
total = 0
for n in range(5000):
    class Row:
        padding = bytes(50_000)
        def size(self):
            return len(self.padding)
    total += Row().size() + isinstance(Row(), Row)
print(total)
