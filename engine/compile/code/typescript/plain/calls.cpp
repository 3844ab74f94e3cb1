// Finds what a call is of, and compiles those of the model's own functions, types and tables.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/typescript/plain/body_compiler.h"
#include "engine/compile/code/typescript/plain/maths.h"

namespace arche::typescript {

JsValue BodyCompiler::call(const Syntax& node, bool isAwaited) {
  values_.span = node.span;
  const Syntax& callee = node[0];
  const std::span<const Syntax> arguments = std::span(node.children).subspan(1);
  if (const Index type = typeNamed(callee); type != kNone) return construct(type, arguments);
  const std::string builtIn = builtInNameOf(callee);
  if (node.kind == Kind::New) refuse(concat("uses `new ", callee.text, '`'));

  std::optional<JsValue> result;
  if (const std::optional<Binding> binding = bindingOf(callee)) {
    if (binding->kind == Binding::Kind::Function) return callFunction(binding->row, arguments, isAwaited);
    if (binding->kind == Binding::Kind::Table) return lookUp(binding->row, arguments);
    if (binding->kind == Binding::Kind::Api && isAwaited) result = awaitApi(callee.text, arguments);
    if (binding->kind == Binding::Kind::Api && !result) result = callApi(callee.text, node);
  } else if (builtIn.starts_with("console.") && builtIn != "console.assert") {
    constexpr auto kLogs = std::to_array<std::string_view>({"log", "info", "warn", "error", "debug"});
    if (std::ranges::count(kLogs, callee.text) > 0) result = (log(arguments), JsValue::undefined());
  } else if (!builtIn.empty()) {
    result = callBuiltIn(values_, builtIn, valuesOf(arguments));
  } else if (const std::optional<std::string> path = pathInSelf(callee); path && component_.functions.contains(*path)) {
    return callFunction(component_.functions.find(*path)->second, arguments, isAwaited);
  } else if (callee.kind == Kind::Member) {
    result = callMethod(callee, arguments);
  }
  if (!result) refuse(concat("calls `", builtIn.empty() ? callee.text : builtIn, "` in a way that has no bytecode"));
  return *result;
}

JsValue BodyCompiler::callFunction(Index function, std::span<const Syntax> arguments, bool isAwaited) {
  const std::string name = unit_.program.functions[function].name;
  const std::vector<Field>& parameters = unit_.functions[function].parameters;
  if (parameters.size() != arguments.size()) refuse(concat("calls `", name, "` with the wrong count of arguments"));
  const std::vector<JsValue> given = valuesOf(arguments);
  const Operand frame = expressions_.beginCall(function, span());
  const Index top = emitter_.top();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Value converted =
        conversions_.convert(given[i], parameters[i].type, concat("argument ", i + 1, " of ", name));
    emitter_.store(Expressions::parameter(frame, parameters[i]), converted, span());
    emitter_.releaseTo(top);
  }
  reliance_.calls.push_back({function, isAwaited, span()});
  const Value result = expressions_.finishCall(function, frame, span());
  return result.type == kNone ? JsValue::undefined() : values_.load(result);
}

std::optional<JsValue> BodyCompiler::callMethod(const Syntax& callee, std::span<const Syntax> arguments) {
  const std::string& method = callee.text;
  const bool pushes = method == "push" && arguments.size() == 1;
  if (!pushes && ((method != "shift" && method != "pop") || !arguments.empty())) return std::nullopt;
  const JsValue list = pushes ? held(value(callee[0]), arguments[0]) : value(callee[0]);
  requireOwnList(list);
  if (pushes) {
    onList("push", std::array{list, value(arguments[0])});
    return lengthOf(list);
  }
  const Sequences::End end = method == "pop" ? Sequences::End::Newest : Sequences::End::Oldest;
  return values_.choose(values_.truthOf(lengthOf(list)), [&] { return takeFromList(list, end); }, JsValue::undefined);
}

// `M({ k: v })`. Its values are converted only when it is sent or stored.
JsValue BodyCompiler::construct(Index type, std::span<const Syntax> arguments) {
  const bool isWrittenOut = arguments.empty() || (arguments.size() == 1 && arguments[0].kind == Kind::Object);
  if (unit_.type(type).kind != TypeKind::Record || !isWrittenOut)
    refuse(concat("calls `", unit_.type(type).name, "` with something other than its fields"));
  JsValue made = literal(arguments.empty() ? Syntax{Kind::Object} : arguments[0]);
  made.type = type;
  for (std::size_t i = 0; i < made.keys.size(); ++i) {
    if (unit_.fieldNamed(type, made.keys[i]) == kNone)
      refuse(concat("gives ", unit_.type(type).name, " a field that it lacks"));
    // A field that is undefined is zero, as its slot is.
    JsValue& item = made.items[i];
    const Index fieldType = unit_.type(type).fields[unit_.fieldNamed(type, made.keys[i])].type;
    const JsValue zero = values_.load(conversions_.convertOrZero(JsValue::undefined(), fieldType, {}));
    if (item.mayBeUndefined) item = logical("??", item, [&] { return JsValue(zero); });
  }
  return made;
}

JsValue BodyCompiler::lookUp(Index table, std::span<const Syntax> arguments) {
  std::vector<Operand> point;
  for (const JsValue& given : valuesOf(arguments)) {
    if (!given.isNumeric() || given.mayBeUndefined) refuse("reads a table at what may be no number");
    point.push_back(emitter_.read(values_.floatOf(operators_.nearestNumber(given)), span()));
  }
  if (point.size() != unit_.program.tables[table].argumentCount())
    refuse("reads a table with the wrong count of arguments");
  point.push_back(emitter_.read(Value::real(0), span()));
  return JsValue::real(values_.produce({.op = Op::LookUp, .n = table, .b = point[0], .c = point[1]}, kFloat64));
}

void BodyCompiler::log(std::span<const Syntax> arguments) {
  Text line;
  const char* gap = "";
  for (const JsValue& shown : valuesOf(arguments)) line = line + std::exchange(gap, " ") + values_.textOf(shown);
  values_.log(line);
}

}  // namespace arche::typescript
