// docs/test-plans.md lists the fields.
#include "engine/drive/core/case_json.h"

#include <algorithm>
#include <array>

#include "engine/base/json_writer.h"
#include "engine/program/unsimulated.h"

namespace arche {
namespace {

void writeCheck(JsonWriter& json, const CheckResult& result) {
  const Check& check = *result.check;
  json.beginObject();
  json.key("text").value(check.text);
  json.key("ok").value(result.ok);
  json.key("t").exactInteger(result.settled.time);
  if (check.kind == Expectation::Invariant) {
    json.key("invariant").value(check.name);
  } else if (check.kind != Expectation::At) {
    json.key("from").exactInteger(check.from);
    json.key("to").exactInteger(check.to);
  }
  json.key("at").valueOrNull(check.place);
  json.key("values").beginObject();
  for (const ValueRead& value : result.values) json.key(value.name()).next() += value.json;
  json.endObject();
  if (!std::ranges::all_of(result.values, &ValueRead::isInvolved)) {
    json.key("involved").array(result.values, [&](const ValueRead& value) {
      if (value.isInvolved) json.value(value.name());
    });
  }
  json.endObject();
}

}  // namespace

std::string_view nameOf(Verdict verdict) {
  constexpr std::array<std::string_view, 3> kNames{"pass", "fail", "error"};
  return kNames[static_cast<std::size_t>(verdict)];
}

void appendCaseJson(std::string& out, const CaseResult& result, std::string_view command) {
  const TestCase& testCase = *result.testCase;
  JsonWriter json(out);
  json.beginObject();
  json.key("plan").value(testCase.plan);
  json.key("id").value(testCase.id);
  json.key("title").value(testCase.title);
  json.key("seed").exactInteger(result.seed);
  json.key("verdict").value(nameOf(result.verdict()));
  json.key("reason").valueOrNull(result.reason());
  json.key("reproduce").valueOrNull(command);
  appendUnsimulatedJson(json.key("notSimulated").next(), *testCase.program, result.notSimulated);
  json.key("checks").array(result.checks, [&](const CheckResult& check) { writeCheck(json, check); });
  json.endObject();
}

}  // namespace arche
