# The part of MuJoCo's Python module that the bridge uses. The module has no types of its own.
# ruff: noqa: N801, N802, N815
from collections.abc import Callable, MutableSequence, Sequence
from typing import ClassVar

class _Enum:
    def __int__(self) -> int: ...

class mjtObj(_Enum):
    mjOBJ_ACTUATOR: ClassVar[mjtObj]
    mjOBJ_BODY: ClassVar[mjtObj]
    mjOBJ_JOINT: ClassVar[mjtObj]
    mjOBJ_KEY: ClassVar[mjtObj]
    mjOBJ_SENSOR: ClassVar[mjtObj]

class mjtJoint(_Enum):
    mjJNT_BALL: ClassVar[mjtJoint]
    mjJNT_FREE: ClassVar[mjtJoint]

class mjtSensor(_Enum):
    mjSENS_RANGEFINDER: ClassVar[mjtSensor]

class mjtWarning(_Enum):
    mjWARN_BADCTRL: ClassVar[mjtWarning]
    mjWARN_BADQACC: ClassVar[mjtWarning]
    mjWARN_BADQPOS: ClassVar[mjtWarning]
    mjWARN_BADQVEL: ClassVar[mjtWarning]

class MjOption:
    timestep: float

class MjModel:
    opt: MjOption
    nactuator: int
    nbody: int
    njnt: int
    nkey: int
    nsensor: int
    nu: int
    actuator_ctrladr: Sequence[int]
    actuator_ctrlnum: Sequence[int]
    body_jntadr: Sequence[int]
    body_jntnum: Sequence[int]
    jnt_dofadr: Sequence[int]
    jnt_qposadr: Sequence[int]
    jnt_type: Sequence[int]
    sensor_adr: Sequence[int]
    sensor_dim: Sequence[int]
    sensor_intprm: Sequence[Sequence[int]]
    sensor_type: Sequence[int]
    @staticmethod
    def from_xml_path(filename: str) -> MjModel: ...

class _Warnings:
    number: Sequence[int]

class MjData:
    ctrl: MutableSequence[float]
    qpos: MutableSequence[float]
    qvel: MutableSequence[float]
    sensordata: Sequence[float]
    warning: _Warnings
    def __init__(self, model: MjModel) -> None: ...

def mj_forward(model: MjModel, data: MjData) -> None: ...
def mj_id2name(model: MjModel, kind: mjtObj, index: int) -> str | None: ...
def mj_normalizeQuat(model: MjModel, qpos: MutableSequence[float]) -> None: ...
def mj_resetDataKeyframe(model: MjModel, data: MjData, key: int) -> None: ...
def mj_step(model: MjModel, data: MjData) -> None: ...
def set_mju_user_warning(handler: Callable[[str], None]) -> None: ...
