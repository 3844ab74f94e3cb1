"""A plant that reads back its last command, once a millisecond."""

import json
import sys

level = 0
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "stop":
        break
    for command in request.get("commands", []):
        level = command["payload"]["v"]
    answer: dict[str, object] = {"messages": [{"from": "probe.out", "msg": "LEVEL", "payload": {"v": level}}]}
    if request["op"] == "start":
        answer |= {"period": 1_000_000, "sensors": ["probe.out"], "actuators": ["pump.cmd"]}
    sys.stdout.write(json.dumps(answer) + "\n")
    sys.stdout.flush()
