# expect: stopped
exec("\n" * 5_000_000 + "def f():\n    g()\ndef g():\n    f()\nf()")
