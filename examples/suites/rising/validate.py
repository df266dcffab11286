"""Reads an input. Exit status 0 means valid; otherwise standard error says why not."""

import re
import sys

text = sys.stdin.read()
if not re.fullmatch(r"[1-9]\d*\n[1-9]\d*( [1-9]\d*)*\n", text):
    sys.exit("expected N, then a line of positive numbers with single spaces")
count, *numbers = map(int, text.split())
if count > 2000 or count != len(numbers):
    sys.exit(f"N is {count}, and {len(numbers)} numbers follow")
if max(numbers) > 1_000_000:
    sys.exit(f"{max(numbers)} is too large")
