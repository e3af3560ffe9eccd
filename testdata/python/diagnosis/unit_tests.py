import asyncio, io, logging, re, unittest, warnings

class Sums(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(print, "class cleanup")
    def setUp(self):
        self.addCleanup(log.append, self.id())
    def test_passes(self):
        """Says what it does.

        And more."""
        with self.assertRaisesRegex(ValueError, "literal") as raised, self.assertLogs("app") as logs:
            logging.getLogger("app.db").info("a %s", 1)
            int("x")
        with self.assertWarns(UserWarning) as warned, self.assertLogs(level="ERROR") as logs:
            warnings.warn("old"), logging.error("bad")
        print(repr(raised.exception), logs.output, warned.warning)
    def test_fails(self):
        self.assertEqual([1, 2], [1, 3, 4], "sums")
    def test_raises(self):
        {}["k"]
    def test_parts(self):
        for n in range(3):
            with self.subTest("odd", n=n):
                self.assertTrue(n % 2)
    @unittest.skipIf(True, "later")
    def test_skipped(self):
        1 / 0
    @unittest.expectedFailure
    def test_known(self):
        self.fail()
    @unittest.expectedFailure
    def test_mended(self):
        pass
class Broken(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise OSError("no fixture")
    def test_never(self):
        print("ran")
class Waits(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.task = asyncio.create_task(asyncio.sleep(0, 7))
    async def test_task(self):
        self.assertEqual(await self.task, 7)

for verbosity in 1, 2:
    log, out = [], io.StringIO()
    result = unittest.main(argv=["x"], exit=False, testRunner=unittest.TextTestRunner(out, verbosity=verbosity)).result
    print(re.sub(r'(?m)^ +[~^]+\n|File ".*"| in [\d.]+s', "", out.getvalue()), log, result.testsRun, result.wasSuccessful())
for name in "Waits", "Sums.test_fails":
    try:
        unittest.main(argv=["x", name], testRunner=unittest.TextTestRunner(io.StringIO()))
    except SystemExit as exit:
        print(exit.code)

case = unittest.TestCase()
for name, *args in [
    ("Equal", 1, 2), ("Equal", "a", "b"), ("Equal", "a\nb\n", "a\nc\n"), ("Equal", "a\nb", "a\n"), ("Equal", {"a": 1}, {"a": 2}), ("Equal", {1}, {2}),
    ("Equal", (1,), (1, 2)), ("Equal", b"x" * 99 + b"a", b"x" * 99 + b"b"), ("Equal", list(range(300)), list(range(1, 301))), ("NotEqual", 1, 1),
    ("AlmostEqual", 1, 1.5), ("AlmostEqual", 1, 1.001, 2), ("NotAlmostEqual", 1, 1), ("CountEqual", "aab", "abc"), ("CountEqual", [[1]], [[2]]),
    ("In", 1, []), ("Is", 1, None), ("IsNone", 0), ("IsNotNone", None), ("False", 1), ("IsInstance", 1, str), ("GreaterEqual", 1, 2),
    ("Regex", "a", "b"), ("NotRegex", "ab", "b"), ("Raises", KeyError, int), ("RaisesRegex", ValueError, "z", int, "x"), ("Warns", Warning, int),
    ("StartsWith", "a", "b"), ("HasAttr", 1, "x"), ("SequenceEqual", [1], (1,)), ("ListEqual", [1], (1,)),
]:
    try:
        print(name, getattr(case, "assert" + name)(*args))
    except AssertionError as error:
        print(name, error)
