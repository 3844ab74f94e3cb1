"""Runs each body in a JSON list on standard input, and prints what each printed, in a log's spelling."""

import json
import math
import sys
import textwrap
from decimal import Decimal


def spell(value):
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and (value == 0 or 1e-6 <= abs(value) < 1e21):
        return format(Decimal(repr(value + 0.0)).normalize(), "f")
    if isinstance(value, float):
        return repr(value).replace("e-0", "e-")
    return str(value)


class Part:
    def __init__(self):
        self.v = [0, 0, 0]

    def bump(self, k):
        self.n = (self.n + k) % 17
        return self.n - 8


def run(body):
    lines = []
    names = {
        "math": math,
        "clamp": lambda x, low, high: min(max(x, low), high),
        "print": lambda *values, sep=" ": lines.append(sep.join(map(spell, values))),
    }
    exec("def main(self):\n" + textwrap.indent(body, "  "), names)
    try:
        names["main"](Part())
    except (ArithmeticError, AssertionError, IndexError, NameError, ValueError):
        lines.append("error")
    return lines


print(json.dumps([run(body) for body in json.load(sys.stdin)]))
