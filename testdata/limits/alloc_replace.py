# expect: stopped
("a" * 10**5).replace("", "x" * 10**5)
