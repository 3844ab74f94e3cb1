"""A plant for any model that has bindings. Its readings rise with time, and its requests go to requests.jsonl."""

import json
import sys


def readings(bindings, time):
    for port in bindings["sensors"]:
        for message in port["messages"]:
            payload = message["zero"]
            for number in message["numbers"]:
                if len(number["path"]) == 1 and number["type"].startswith("float"):
                    payload[number["path"][0]] = 0.5 + time / 1e9
            yield {"from": port["port"], "msg": message["msg"], "payload": payload}


with open("requests.jsonl", "w") as log:
    for line in sys.stdin:
        log.write(line)
        request = json.loads(line)
        if request["op"] == "stop":
            break
        answer = {}
        if request["op"] == "start":
            bindings = request["bindings"]
            answer = {side: [port["port"] for port in bindings[side]] for side in ("sensors", "actuators")}
            answer["period"] = bindings["period"] or 10_000_000
        answer["messages"] = list(readings(bindings, request.get("until", 0)))
        print(json.dumps(answer), flush=True)
