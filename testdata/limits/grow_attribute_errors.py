# expect: stopped
name = "k" * 10**7
errors = []
while True:
    try:
        getattr(errors, name)
    except AttributeError as error:
        errors.append(error)
