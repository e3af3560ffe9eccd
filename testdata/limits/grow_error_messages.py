# expect: stopped
key = "k" * 10**7
errors = []
while True:
    try:
        float(key)
    except ValueError as error:
        errors.append(error)
