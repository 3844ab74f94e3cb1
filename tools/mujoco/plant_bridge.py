#!/usr/bin/env python3
"""MuJoCo as the plant of an Arche model:  archec sim MODEL --plant plant_bridge.py

It speaks the plant protocol, one JSON object a line, on standard input and output. The model's `plant` block comes
with archec's start request, or else from bindings.json beside this file. Times are in nanoseconds.
Written by `archec gen`, which overwrites it.
"""

from __future__ import annotations

import json
import math
import os
import sys
from collections import deque
from collections.abc import Callable
from pathlib import Path

from plant_devices import ActuatorPort, Device, Drive, Json, SensorPort

try:
    import mujoco
except ImportError as missing:
    IMPORT_FAULT = (
        f"{sys.executable} cannot import mujoco ({missing}); install it with `{sys.executable} -m pip install mujoco` "
        "or `conda install -c conda-forge mujoco-python`, or set ARCHE_PYTHON to a Python that has it"
    )
else:
    IMPORT_FAULT = ""

HERE = Path(__file__).resolve().parent
PROTOCOL_FORMAT = 1


class PlantError(Exception):
    """Something that the user can mend. Its text is the plant's answer."""


class World:
    """The MJCF's model and state, with everything in it found by name."""

    def __init__(self, file: Path) -> None:
        self._file = file.name
        try:
            self.model = mujoco.MjModel.from_xml_path(str(file))
        except ValueError as fault:
            raise PlantError(f"MuJoCo cannot load {file}: {' '.join(str(fault).split())}") from fault
        self.data = mujoco.MjData(self.model)

    def _names(self, kind: mujoco.mjtObj, count: int) -> dict[str, int]:
        return {name: index for index in range(count) if (name := mujoco.mj_id2name(self.model, kind, index))}

    def _choose(self, names: dict[str, int], name: str, noun: str, at: str) -> int:
        if name in names:
            return names[name]
        there = f"its {noun}s are {', '.join(names)}" if names else f"none of its {noun}s has a name"
        raise PlantError(f'{at}: {self._file} has no {noun} "{name}"; {there}')

    def sensor(self, device: Device) -> Callable[[], float]:
        names = self._names(mujoco.mjtObj.mjOBJ_SENSOR, self.model.nsensor)
        sensor = self._choose(names, device.name, "sensor", device.at)
        check_fit(device, self.model.sensor_dim[sensor])
        values, address = self.data.sensordata, self.model.sensor_adr[sensor] + device.index
        if not self._is_distance(sensor, device.index):
            return lambda: float(values[address])
        # A ray that hits nothing reads -1, or less far below 0 under a cutoff.
        return lambda: float(values[address]) if values[address] >= 0 else math.inf

    def _is_distance(self, sensor: int, index: int) -> bool:
        if self.model.sensor_type[sensor] != int(mujoco.mjtSensor.mjSENS_RANGEFINDER):
            return False
        if self.model.sensor_dim[sensor] == 1:
            return True
        # Each ray gives the fields that its `data` asks for: a distance, four vectors, then a depth.
        fields = [[True], *[[False] * 3] * 4, [True]]
        asked = self.model.sensor_intprm[sensor][0]
        layout = [is_distance for bit, field in enumerate(fields) if asked >> bit & 1 for is_distance in field]
        return layout[index % len(layout)]

    def control(self, device: Device) -> int:
        """The device's place in `data.ctrl`."""
        # Older versions of MuJoCo have exactly one control for each actuator.
        has_several = hasattr(self.model, "actuator_ctrladr")
        names = self._names(mujoco.mjtObj.mjOBJ_ACTUATOR, self.model.nactuator if has_several else self.model.nu)
        actuator = self._choose(names, device.name, "actuator", device.at)
        check_fit(device, self.model.actuator_ctrlnum[actuator] if has_several else 1)
        return (self.model.actuator_ctrladr[actuator] if has_several else actuator) + device.index

    def start_from(self, keyframe: str | None, joints: list[Json]) -> None:
        """The MJCF's own key of that name comes first, then the model's settings."""
        keys = self._names(mujoco.mjtObj.mjOBJ_KEY, self.model.nkey)
        if keyframe in keys:
            mujoco.mj_resetDataKeyframe(self.model, self.data, keys[keyframe])
        for setting in joints:
            if setting["keyframe"] == keyframe:
                self._set_joint(setting)
        mujoco.mj_normalizeQuat(self.model, self.data.qpos)

    def _set_joint(self, setting: Json) -> None:
        model = self.model
        joints = self._names(mujoco.mjtObj.mjOBJ_JOINT, model.njnt)
        # A free joint seldom has a name, so a body with one joint stands for it.
        for name, body in self._names(mujoco.mjtObj.mjOBJ_BODY, model.nbody).items():
            if model.body_jntnum[body] == 1:
                joints.setdefault(name, model.body_jntadr[body])
        joint = self._choose(joints, setting["joint"], "joint", setting["at"])
        kind, positions, velocities = {
            int(mujoco.mjtJoint.mjJNT_FREE): ("a free joint", (7, 3), (6, 3)),
            int(mujoco.mjtJoint.mjJNT_BALL): ("a ball joint", (4,), (3,)),
        }.get(model.jnt_type[joint], ("a hinge or a slide", (1,), (1,)))
        is_position = setting["sets"] == "position"
        sizes, values = positions if is_position else velocities, setting["values"]
        if len(values) not in sizes:
            raise PlantError(
                f"{setting['at']}: {setting['joint']} is {kind}, so its {setting['sets']} takes "
                f"{' or '.join(map(str, sizes))} number(s), not {len(values)}"
            )
        state = self.data.qpos if is_position else self.data.qvel
        first = (model.jnt_qposadr if is_position else model.jnt_dofadr)[joint]
        for offset, value in enumerate(values):
            state[first + offset] = float(value)

    def check_sound(self) -> None:
        """MuJoCo would go on from its first state, or with no controls, as if nothing had happened."""
        warnings, counts = mujoco.mjtWarning, self.data.warning.number
        if counts[int(warnings.mjWARN_BADCTRL)]:
            raise PlantError("a command to an actuator is NaN, infinite or huge; give its field a `range`")
        if any(counts[int(w)] for w in (warnings.mjWARN_BADQPOS, warnings.mjWARN_BADQVEL, warnings.mjWARN_BADQACC)):
            raise PlantError(f"MuJoCo's simulation is unstable; limit the forces, or shorten {self._file}'s timestep")


def check_fit(device: Device, size: int) -> None:
    has = f'{device.at}: "{device.name}" has {size} number(s)'
    if device.size is None and device.index >= size:
        raise PlantError(f"{has}, so it has no [{device.index}]")
    if device.size is not None and device.size != size:
        raise PlantError(f'{has}, but the field has {device.size}; choose one, as in "{device.name}"[0], or match them')


class Plant:
    def __init__(self, bindings: Json, seed: int, keyframe: str | None) -> None:
        self._world = world = World(HERE / bindings["file"])
        self._tells_poses = bool(bindings.get("poses"))
        self._set_period(int(bindings["period"]))
        self._sensors = [SensorPort(spec, seed, world.sensor) for spec in bindings["sensors"]]
        self._actuators = {spec["port"]: ActuatorPort(spec) for spec in bindings["actuators"]}
        self._controls: dict[int, Drive] = {}
        for device, drive in (output for port in self._actuators.values() for output in port.outputs):
            if self._controls.setdefault(world.control(device), drive) is not drive:
                raise PlantError(f'{device.at}: "{device.name}" is already driven by another field; keep one')
        world.start_from(keyframe, bindings["joints"])
        for address, drive in self._controls.items():
            drive.start_from(float(world.data.ctrl[address]))

    def _set_period(self, asked: int) -> None:
        options = self._world.model.opt
        own_step = max(1, round(options.timestep * 1e9))
        self._period = asked or own_step
        self._steps = -(-self._period // own_step)
        if self._period % own_step != 0:
            options.timestep = self._period / self._steps / 1e9
            warn(f"the period is no multiple of the MJCF's timestep, so steps are shortened to {options.timestep:g} s")

    def start(self) -> Json:
        return {
            "period": self._period,
            "sensors": [port.name for port in self._sensors],
            "actuators": list(self._actuators),
            **self._read(0, deque()),
        }

    def step(self, start: int, until: int, commands: list[Json]) -> Json:
        waiting = deque(commands)
        for index in range(self._steps):
            self._drive(start + index * self._period // self._steps, waiting)
            mujoco.mj_step(self._world.model, self._world.data)
        return self._read(until, waiting)

    def _drive(self, time: int, waiting: deque[Json]) -> None:
        """Takes the commands that have arrived by `time`, and sets the controls for that time."""
        while waiting and int(waiting[0]["arrive"]) <= time:
            command = waiting.popleft()
            self._actuators[command["to"]].take(command)
        controls = self._world.data.ctrl
        for address, drive in self._controls.items():
            controls[address] = drive.output_at(time)

    def _read(self, time: int, waiting: deque[Json]) -> Json:
        self._drive(time, waiting)
        # After mj_step, the sensors still describe the state before it.
        mujoco.mj_forward(self._world.model, self._world.data)
        self._world.check_sound()
        answer: Json = {"messages": [reading for port in self._sensors for reading in port.readings(time)]}
        if self._tells_poses:
            # The last step may have gone wrong, which only the next would find, and JSON has no NaN.
            answer["pose"] = [float(value) if math.isfinite(value) else 0.0 for value in self._world.data.qpos]
        return answer


def warn(text: str) -> None:
    print(f"plant_bridge: {text}", file=sys.stderr)


def choose_bindings(request: Json) -> Json:
    """Those of the request are never stale. Its MJCF is out of reach when the bridge runs on another machine."""
    sent: Json | None = request.get("bindings")
    if sent is not None and Path(sent["file"]).is_file():
        return sent
    written: Json = json.loads((HERE / "bindings.json").read_text(encoding="utf-8"))["bindings"]
    if sent is not None:
        return sent | {"file": written[""]["file"]}
    keyframe = request.get("keyframe") or ""
    if keyframe not in written:
        raise PlantError(f"this bridge knows no keyframe `{keyframe}`; run `archec gen` again")
    return dict(written[keyframe])


def start_plant(request: Json) -> Plant:
    if IMPORT_FAULT:
        raise PlantError(IMPORT_FAULT)
    if request.get("format") != PROTOCOL_FORMAT:
        raise PlantError(f"this bridge speaks format {PROTOCOL_FORMAT} of the protocol; run `archec gen` again")
    # Otherwise MuJoCo leaves a log file in the current folder.
    mujoco.set_mju_user_warning(warn)
    try:
        return Plant(choose_bindings(request), int(request["seed"]), request.get("keyframe"))
    except OSError as fault:
        raise PlantError(f"{fault}; run `archec gen` again") from fault


def main() -> int:
    # Answers keep standard output to themselves: whatever else is printed, by C code too, goes to standard error.
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    plant = None
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            if request["op"] == "stop":
                break
            if request["op"] == "start":
                plant = start_plant(request)
                answer = plant.start()
            elif plant is not None:
                answer = plant.step(int(request["t"]), int(request["until"]), request["commands"])
            else:
                raise PlantError("the first request must be `start`")
        except PlantError as fault:
            print(json.dumps({"error": str(fault)}), file=answers, flush=True)
            return 1
        print(json.dumps(answer), file=answers, flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
