# expect: stopped
last = None
while True:
    try:
        raise ValueError("x" * 100 + str(id(last))) from last
    except ValueError as error:
        last = error
