# expect: stopped
class Row:
    def __eq__(self, other):
        rows = [Row(), "x" * 10**7 + str(id(self))]
        return rows == [Row(), 1]
Row() == Row()
