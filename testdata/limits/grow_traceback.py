# expect: stopped
error = ValueError()
while True:
    try:
        raise error
    except ValueError:
        pass
