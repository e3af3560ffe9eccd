# expect: stopped
("😀" * 10**7).encode("ascii", "namereplace")
