"""Steps the pasteuriser's vat by 1 ms, in FMPy's own loop or in the shortest that can be written by hand."""

import shutil
import sys
import time

import fmpy  # type: ignore[import-not-found]

way, path, count, steps = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
STEP = 0.001


def simulate() -> float:
    result = fmpy.simulate_fmu(path, stop_time=steps * STEP, output_interval=STEP, start_values={"heat": 0.01})
    return float(result["T"][-1])


def by_hand() -> float:
    description = fmpy.read_model_description(path, validate=False)
    references = {variable.name: variable.valueReference for variable in description.modelVariables}
    inputs, outputs = [references[name] for name in ("fill", "heat", "drain")], [references["level"], references["T"]]
    folder = fmpy.extract(path)
    fmu = fmpy.instantiate_fmu(folder, description)
    fmu.enterInitializationMode()
    fmu.exitInitializationMode()
    for step in range(steps):
        fmu.setReal(inputs, [0, 0.01, 0])
        fmu.doStep(step * STEP, STEP)
        _, temperature = fmu.getReal(outputs)
    shutil.rmtree(folder)
    return float(temperature)


# Python's start and its imports are not counted.
start = time.perf_counter()
values = [simulate() if way == "simulate" else by_hand() for _ in range(count)]
print(time.perf_counter() - start, *values)
