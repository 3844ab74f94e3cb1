"""A plant whose sensors read back the last command. Its arguments make it misbehave in the step from 4 ms.

Each request is copied to standard error, and its process number and that of a helper it starts go to the file `pids`.
"""

import json
import os
import signal
import subprocess
import sys
import time

fault = sys.argv[1] if len(sys.argv) > 1 else ""
if fault:
    helper = subprocess.Popen(["sleep", "60"], stderr=subprocess.DEVNULL)
    with open("pids", "a") as pids:
        print(os.getpid(), helper.pid, file=pids)

WRONG_LINES = {
    "chatter": "Loading...",
    "truncated": '{"messages": [',
    "misspelt": '{"mesages": []}',
    "unknown-port": '{"messages": [{"from": "probe.ot", "msg": "LEVEL"}]}',
    "unlisted-port": '{"messages": [{"from": "control.cmd", "msg": "LEVEL"}]}',
    "wrong-payload": '{"messages": [{"from": "probe.out", "msg": "LEVEL", "payload": {"v": "high"}}]}',
    "reports": '{"error": "the tank burst"}',
}


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(60)


level = 0
answer = {}
for line in sys.stdin:
    sys.stderr.write(line)
    request = json.loads(line)
    if request["op"] == "stop":
        if fault == "lingers":
            hang()
        if fault == "takes-leave":
            print('Goodbye\n{"messages": []}\n{"steps": 3}')
        if fault == "lags":
            print(json.dumps(answer))
        break
    if request.get("t") == 4_000_000:
        if fault == "exits":
            sys.exit(3)
        if fault == "crashes":
            os.kill(os.getpid(), signal.SIGKILL)
        if fault == "hangs":
            hang()
        if fault in WRONG_LINES:
            print(WRONG_LINES[fault], flush=True)
            continue
        if fault == "twice":
            os.write(1, f"{json.dumps(answer)}\n".encode() * 2)
            continue
        while fault == "drips":
            print(json.dumps(answer), flush=True)
            time.sleep(0.2)
        while fault == "floods":
            print(json.dumps(answer))
    answer = {}
    if request["op"] == "start":
        answer = {"period": 2_000_000, "sensors": ["probe.out", "probe.slow"], "actuators": ["pump.cmd"]}
    for command in request.get("commands", []):
        level = command["payload"]["v"]
    answer["messages"] = [
        {"from": port, "msg": "LEVEL", "payload": {"v": level}} for port in ("probe.out", "probe.slow")
    ]
    print(json.dumps(answer), end="\r\n\n \n" if fault == "takes-leave" else "\n", flush=True)
