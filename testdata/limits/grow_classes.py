# expect: stopped
classes = []
while True:
    class Row:
        def total(self):
            return 1
    classes.append(Row)
