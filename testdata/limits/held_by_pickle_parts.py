# expect: stopped
import pickle
class Endless:
    def __reduce__(self):
        return Endless, (Endless(), bytes(1000))
pickle.dumps(Endless())
