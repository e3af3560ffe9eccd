class Cart:
    total = 0

    def show(self):
        return total


def attempt(action):
    try:
        action()
    except Exception as e:
        return e


def misspelt(counter=1):
    return countr


def wrong_import():
    from itertools import chian


actions = [Cart().show, misspelt, wrong_import, lambda: json.dumps, lambda: [].apend, lambda: pritn, lambda: zzzz]
raise ExceptionGroup("hints", [attempt(action) for action in actions])
