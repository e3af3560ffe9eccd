# expect: stopped
("a" * 10**6).translate({97: "x" * 10**4})
