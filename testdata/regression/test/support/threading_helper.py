import unittest

from unavailable import LeftOut, needs

start_threads = needs("threads")
reap_threads = unittest.skip_with(LeftOut("needs threads"))


def requires_working_threading():
    return reap_threads
