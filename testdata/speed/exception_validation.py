# Validate messy records, with custom errors, chaining, retries and context managers.
from contextlib import contextmanager


class Invalid(ValueError):
    def __init__(self, field, reason):
        super().__init__(f"{field}: {reason}")
        self.field = field


class Counted:
    def __init__(self):
        self.failures = 0

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        self.failures += kind is not None
        return kind is Invalid


@contextmanager
def labelled(log, label):
    try:
        yield
    finally:
        log.append(label)


def age_of(record):
    try:
        age = int(record["age"])
    except KeyError:
        raise Invalid("age", "missing") from None
    except (TypeError, ValueError) as error:
        raise Invalid("age", "not a number") from error
    if age < 0:
        raise Invalid("age", "negative")
    return age


records = [({"age": str(i % 90)}, {}, {"age": "n/a"}, {"age": None}, {"age": -i}, {"age": i % 70})[i % 6] for i in range(6000)]
check, counted = 0, Counted()
for rnd in range(10):
    log = []
    for record in records:
        try:
            check += age_of(record)
        except Invalid as error:
            check += len(str(error)) + (error.__cause__ is not None)
        with counted:
            age_of(record)
        with labelled(log, rnd):
            check += 1
    check += len(log)
print(check, counted.failures)
