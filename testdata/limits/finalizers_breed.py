# expect: stopped
class Hydra:
    def __del__(self):
        Hydra()
        Hydra()


Hydra()
while True:
    pass
