# expect: stopped
def define():
    class Table:
        data = "x" * 10**7 + str(id(object()))
        define()
define()
