"""`python -m benchmarks [NAME ...]` prints one table, in Markdown."""

import sys
from importlib import import_module

NAMES = ["training_step", "rest", "routes", "page", "lessons", "gallery", "classroom"]

print("| What | Measured | Target | Detail |\n|---|---|---|---|")
for name in sys.argv[1:] or NAMES:
    for row in import_module(f"benchmarks.{name}").rows():
        print(row, flush=True)
