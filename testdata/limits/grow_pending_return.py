# expect: stopped
def attempt():
    try:
        return "x" * 10**7 + str(id(object()))
    finally:
        attempt()
attempt()
