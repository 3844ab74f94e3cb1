"""A model's sensors and actuators, as the plant's side applies them.

The arithmetic and the random streams are the engine's own, so a seed gives the same noise with a plant as without.
Times are in nanoseconds. Written by `archec gen`, which overwrites it.
"""

from __future__ import annotations

import copy
import ctypes
import math
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

_MASK = 2**64 - 1


class Stream:
    """SplitMix64, seeded from the run's seed and a hash of the port's path."""

    def __init__(self, seed: int, key: int) -> None:
        self._state = seed
        self._state = self._next_bits() ^ key
        self._state = self._next_bits()

    def _next_bits(self) -> int:
        bits = self._state = (self._state + 0x9E3779B97F4A7C15) & _MASK
        bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
        return bits ^ (bits >> 31)

    def _signed_uniform(self) -> float:
        return (self._next_bits() >> 11) * 2.0**-52 - 1

    def gauss(self) -> float:
        while True:
            x, y = self._signed_uniform(), self._signed_uniform()
            square = x * x + y * y
            if 0 < square < 1:
                return x * math.sqrt(-2 * math.log(square) / square)


def _round(value: float) -> float:
    """Halves go away from zero."""
    if not math.isfinite(value):
        return value
    fraction, whole = math.modf(value)
    return whole + math.copysign(1, value) if abs(fraction) >= 0.5 else whole


def _quantise(value: float, resolution: float) -> float:
    steps = _round(value / resolution)
    if not math.isfinite(steps):
        return value
    # Three steps of 0.1 should read 0.3, which 3 / 10 gives and 3 * 0.1 does not.
    per_unit = _round(1 / resolution)
    return steps / per_unit if per_unit > 0 and 1 / per_unit == resolution else steps * resolution


def _as_json(value: float) -> float | str:
    if math.isnan(value):
        return "NaN"
    return {math.inf: "Infinity", -math.inf: "-Infinity"}.get(value, value)


@dataclass(frozen=True)
class Range:
    low: float
    high: float

    @staticmethod
    def read(spec: Json, key: str) -> Range:
        low, high = spec.get(key, (-math.inf, math.inf))
        return Range(float(low), float(high))

    def clamp(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def narrow(self, value: float) -> float:
        """To a float32. The nearest to a limit such as 0.1 may lie just beyond it; its neighbour is then taken."""
        nearest = ctypes.c_float(value).value
        if not (nearest < self.low or nearest > self.high):
            return nearest
        (bits,) = struct.unpack("<I", struct.pack("<f", nearest))
        is_towards_zero = (nearest > self.high) == (math.copysign(1, nearest) > 0)
        inner: float = struct.unpack("<f", struct.pack("<I", bits - 1 if is_towards_zero else bits + 1))[0]
        return inner if self.clamp(inner) == inner else nearest


@dataclass(frozen=True)
class Device:
    """One number of a sensor or an actuator in the plant."""

    name: str
    index: int
    size: int | None  # how many numbers the device must have, when it is bound whole
    at: str  # the binding's place in the model


class Number:
    """One number or bool in a message."""

    def __init__(self, spec: Json) -> None:
        self.path: tuple[str | int, ...] = tuple(spec["path"])
        self.type: str = spec["type"]
        self.range = Range.read(spec, "range")
        self.device = Device(**spec["device"]) if "device" in spec else None

    def holder(self, payload: Json) -> Any:
        """The object or array that has this number under the last step of its path."""
        inner: Any = payload
        for step in self.path[:-1]:
            inner = inner[step]
        return inner

    def stored(self, value: float) -> float:
        """The nearest value that the type and the range allow."""
        if self.type == "bool":
            return value != 0
        value = self.range.clamp(value)
        if self.type.startswith("float"):
            return self.range.narrow(value) if self.type == "float32" else value
        unsigned = self.type.startswith("u")
        count = 1 << (int(self.type.lstrip("uint")) - (0 if unsigned else 1))
        of_type = Range(0 if unsigned else -count, count - 1)
        allowed = Range(math.ceil(of_type.clamp(self.range.low)), math.floor(of_type.clamp(self.range.high)))
        return int(allowed.clamp(0 if math.isnan(value) else _round(value)))


class SensedNumber(Number):
    def __init__(self, spec: Json, source: Callable[[Device], Callable[[], float]]) -> None:
        super().__init__(spec)
        self._noise = float(spec.get("noise", 0))
        self._resolution = float(spec.get("resolution", 0))
        self._exact = source(self.device) if self.device else lambda: 0.0

    def measure(self, stream: Stream) -> float:
        value = self._exact()
        if self._noise > 0:
            value += self._noise * stream.gauss()
        value = self.range.clamp(value)
        return self.stored(_quantise(value, self._resolution) if self._resolution > 0 else value)


class SensorPort:
    """`source` finds a device in the plant, and gives a function that reads its exact value."""

    def __init__(self, spec: Json, seed: int, source: Callable[[Device], Callable[[], float]]) -> None:
        self.name: str = spec["port"]
        self._period = int(spec["period"])
        self._stream = Stream(seed, int(spec["stream"]))
        self._messages = [
            (message["msg"], copy.deepcopy(message["zero"]), [SensedNumber(n, source) for n in message["numbers"]])
            for message in spec["messages"]
        ]

    def readings(self, time: int) -> Iterator[Json]:
        """Each lasts until the next call."""
        if self._period > 0 and time % self._period != 0:
            return
        for name, payload, numbers in self._messages:
            for number in numbers:
                number.holder(payload)[number.path[-1]] = _as_json(number.measure(self._stream))
            yield {"from": self.name, "msg": name, "payload": payload}


class Drive:
    """A first-order lag, solved exactly, then a gain and a limit. It starts settled."""

    def __init__(self, spec: Json) -> None:
        self._gain = float(spec.get("gain", 1))
        self._lag = int(spec.get("lag", 0))
        self._limit = Range.read(spec, "forceRange")
        self._command = self._start = float(spec.get("command", 0))
        self._since = 0
        self._is_preset = bool(spec.get("preset", self._command != 0))
        self._held: float | None = None

    def start_from(self, output: float) -> None:
        """Settles at the plant's own first output, unless the model has set the first command."""
        if self._is_preset:
            return
        # Dividing by the gain and multiplying again could change the last digit.
        self._held = output
        self._command = self._start = output / self._gain if self._gain != 0 else 0.0

    def _filter_at(self, time: float) -> float:
        if self._lag == 0 or self._start == self._command:
            return self._command
        return self._start - (self._command - self._start) * math.expm1(-(time - self._since) / self._lag)

    def follow(self, command: float, time: int) -> None:
        self._start = self._filter_at(time)
        self._command = command
        self._since = time
        self._held = None

    def output_at(self, time: float) -> float:
        return self._limit.clamp(self._gain * self._filter_at(time) if self._held is None else self._held)


class ActuatorPort:
    def __init__(self, spec: Json) -> None:
        self.name: str = spec["port"]
        self.outputs: list[tuple[Device, Drive]] = []
        self._numbers: dict[str, list[tuple[Number, Drive]]] = {}
        # Messages that have a field of one name share its drive.
        drives: dict[tuple[str | int, ...], Drive] = {}
        for message in spec["messages"]:
            for number_spec in message["numbers"]:
                number = Number(number_spec)
                if number.device is None:
                    continue
                if number.path not in drives:
                    drives[number.path] = Drive(number_spec)
                    self.outputs.append((number.device, drives[number.path]))
                self._numbers.setdefault(message["msg"], []).append((number, drives[number.path]))

    def take(self, command: Json) -> None:
        for number, drive in self._numbers.get(command["msg"], []):
            asked = float(number.holder(command["payload"])[number.path[-1]])
            drive.follow(float(number.stored(asked)), int(command["arrive"]))
