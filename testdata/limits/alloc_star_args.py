# expect: stopped
def forward(*args, **kwargs):
    forward(*args, *args, **kwargs)
forward(1)
