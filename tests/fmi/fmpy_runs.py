"""Runs FMUs in FMPy as the JSON on standard input says, and prints what they give. fmpy.ts calls it."""

import ctypes
import ctypes.util
import json
import sys

import fmpy
import numpy
from fmpy.fmi1 import FMICallException
from fmpy.validation import validate_fmu


def simulate(path, stop, step, start=None, inputs=None):
    table = None
    if inputs:
        table = numpy.array(list(zip(*inputs.values(), strict=True)), dtype=[(name, "f8") for name in inputs])
    result = fmpy.simulate_fmu(path, stop_time=stop, output_interval=step, start_values=start or {}, input=table)
    return {name: result[name].tolist() for name in result.dtype.names}


def describe(path):
    variables = fmpy.read_model_description(path).modelVariables
    return {
        "problems": validate_fmu(path),
        "variables": {each.name: " ".join([each.causality, each.type, each.start or ""]).strip() for each in variables},
    }


class Instance:
    def __init__(self, description, folder, log):
        def logger(*arguments):
            log.append(arguments[-1].decode())

        self.variables = {each.name: each for each in description.modelVariables}
        self.is_two = description.fmiVersion == "2.0"
        self.fmu = fmpy.instantiate_fmu(folder, description, logger=logger)
        self.time = 0

    def accessor(self, verb, name):
        variable = self.variables[name]
        kind = ("Integer" if self.is_two else "Int64") if variable.type == "Enumeration" else variable.type
        return getattr(self.fmu, verb + kind), [variable.valueReference]

    def set(self, values):
        for name, value in values.items():
            function, references = self.accessor("set", name)
            function(references, [value])

    def get(self, *names):
        values = [function(references)[0] for function, references in (self.accessor("get", name) for name in names)]
        return [value.decode() if isinstance(value, bytes) else value for value in values]

    def enter(self, time=0):
        self.time = time
        if self.is_two:
            self.fmu.setupExperiment(startTime=time)
        self.fmu.enterInitializationMode(**({} if self.is_two else {"startTime": time}))

    def leave(self):
        self.fmu.exitInitializationMode()

    def start(self, values=None, time=0):
        self.set(values or {})
        self.enter(time)
        self.leave()

    def step(self, length, count=1):
        for _ in range(count):
            self.fmu.doStep(self.time, length)
            self.time += length

    def state_function(self, verb):
        name = verb.replace("deserialize", "deSerialize") + "FMUstate" if self.is_two else verb + "FMUState"
        return getattr(self.fmu, name)

    def save(self):
        self.saved = (self.state_function("get")(), self.time)

    def restore(self):
        state, self.time = self.saved
        self.state_function("set")(state)

    def serialize(self):
        return self.state_function("serialize")(self.state_function("get")()).hex()

    def deserialize(self, digits, time):
        self.saved = (self.state_function("deserialize")(bytes.fromhex(digits)), time)
        self.restore()

    def reset(self):
        self.fmu.reset()

    def pretend(self, time):
        self.time = time

    def round_upwards(self):
        ctypes.CDLL(ctypes.util.find_library("m")).fesetround(0x800)

    def log_events(self):
        self.fmu.setDebugLogging(True, ["logEvents"])


def script(path, folder, lines):
    """Each line names an instance, one of its methods and the arguments. Gives each result that is not None."""
    description, log, instances, results = fmpy.read_model_description(path), [], {}, []
    folder = fmpy.extract(path, folder)
    for name, method, *arguments in lines:
        if name not in instances:
            instances[name] = Instance(description, folder, log)
        try:
            results.append(getattr(instances[name], method)(*arguments))
        except FMICallException:
            results.append("failed: " + log[-1])
    for instance in instances.values():
        instance.fmu.freeInstance()
    return {"results": [each for each in results if each is not None], "log": log}


function, *arguments = json.load(sys.stdin)
print(json.dumps({"simulate": simulate, "describe": describe, "script": script}[function](*arguments)))
