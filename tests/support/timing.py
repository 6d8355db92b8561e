"""CPU time measurement, for tests that detect quadratic running time."""

import time
import timeit


def measure_cpu_seconds(function):
    """Return the minimum CPU time of two calls with garbage collection off, which excludes first imports."""
    return min(timeit.repeat(function, timer=time.thread_time, repeat=2, number=1))
