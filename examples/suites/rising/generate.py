"""generate.py COUNT LARGEST SEED prints an input."""

import random
import sys

count, largest, seed = map(int, sys.argv[1:])
random.seed(seed)
print(count)
# Only random() is promised to give the same numbers in every version of Python.
print(*(1 + int(random.random() * largest) for _ in range(count)))
