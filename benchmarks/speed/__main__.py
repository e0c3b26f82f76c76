"""`python -m benchmarks.speed [NAME ...]` is `python -m benchmarks speed [NAME ...]`."""

import sys

from benchmarks.__main__ import main

main(["speed", *sys.argv[1:]])
