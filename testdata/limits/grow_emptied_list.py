# expect: stopped
class Row:
    def __repr__(self):
        self.owner.clear()
        return show()
def show():
    row = Row()
    row.owner = [row, "x" * 10**7 + str(id(row))]
    return repr(row.owner)
show()
