# expect: stopped
def attempt():
    try:
        raise ValueError("x" * 10**7 + str(id(object())))
    finally:
        attempt()
attempt()
