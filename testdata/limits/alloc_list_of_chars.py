# expect: stopped
list("é" * 10**7)
