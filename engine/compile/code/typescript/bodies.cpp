// The compiler does not parse TypeScript. It asks the translator for the JavaScript, for the names that the body uses
// and for its tree, and checks what it can from those.
#include "engine/compile/code/typescript/bodies.h"

#include <algorithm>
#include <array>

#include "engine/base/encoding.h"
#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/base/text.h"
#include "engine/compile/code/actions.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/code/typescript/bindings.h"
#include "engine/compile/shared_functions.h"
#include "engine/program/shared_variables.h"
#include "engine/script/translator.h"
#include "engine/syntax/lexer.h"

namespace arche::typescript {
namespace {

// The lines of a body, each without the blanks around it.
class Lines {
 public:
  Lines(const Sources& sources, const Span& code) : sources_(sources) {
    const std::string_view text = sources.text(code);
    for (std::size_t begin = 0; begin <= text.size();) {
      const std::size_t end = std::min(text.find('\n', begin), text.size());
      whole_.push_back({code.file, code.begin + static_cast<Index>(begin), code.begin + static_cast<Index>(end)});
      begin = end + 1;
    }
  }

  [[nodiscard]] Span at(std::size_t line) const {
    const Span& whole = whole_[std::min(line, whole_.size() - 1)];
    const std::string_view text = sources_.text(whole);
    const Index begin = whole.begin + static_cast<Index>(std::min(text.find_first_not_of(" \t"), text.size()));
    return {whole.file, begin, begin + sizeOf(trimmed(text))};
  }

  // JavaScript counts columns in UTF-16 units.
  [[nodiscard]] Span at(std::size_t line, std::int64_t column) const {
    if (column < 0 || line >= whole_.size()) return at(line);
    std::string_view rest = sources_.text(whole_[line]);
    while (column > 0 && !rest.empty()) column -= takeCharacter(rest).value_or(0) > 0xFFFF ? 2 : 1;
    const Index begin = whole_[line].end - sizeOf(rest);
    return {whole_[line].file, begin, begin};
  }

 private:
  const Sources& sources_;
  std::vector<Span> whole_;
};

// A `PartData` of engine/script/translator/part_data.ts.
void describePartData(JsonWriter& json, const Unit& unit, const ComponentInfo& info, std::string_view code) {
  static const Component kNoPart;
  const Component& component = info.isComponent() ? unit.component(info) : kNoPart;
  const auto isWritable = [&](Index variable) { return component.variables[variable].kind == VariableKind::Var; };
  json.beginObject();
  json.key("numbers").beginObject();
  Index row = 0;
  for (const Index index : sharedVariablesOf(unit.program, component)) {
    const Type& type = unit.type(component.variables[index].type);
    const bool isFloat = type.kind == TypeKind::Float;
    json.key(component.variables[index].name).beginObject();
    json.key("row").value(++row);
    json.key("kind").value(isFloat                       ? "float"
                           : type.kind == TypeKind::Bool ? "bool"
                           : type.bits < 64              ? "narrow"
                                                         : "wide");
    const bool isSigned = type.kind != TypeKind::Unsigned;
    const Slot mask =
        isSigned && type.bits >= 32 ? -1 : (Slot{1} << std::min<Index>(type.bits - (isSigned ? 1 : 0), 31)) - 1;
    if (isWritable(index) && !info.feedsNetwork[index] && !(isFloat && type.bits == 32)) json.key("mask").value(mask);
    json.endObject();
  }
  json.endObject();
  json.key("arrays").beginObject();
  // Only those that the text names, since a component may have very many.
  for (std::size_t at = code.find("self."); info.isComponent() && at != std::string_view::npos;
       at = code.find("self.", at + 1)) {
    const std::string_view rest = code.substr(at + 5, 256);
    const Member* member = info.member(std::string(rest.substr(0, rest.find('['))));
    if (member == nullptr || member->kind != Member::Kind::Variable) continue;
    const Variable& variable = component.variables[member->index];
    const Type& type = unit.type(variable.type);
    if (type.kind != TypeKind::Array || !unit.type(type.element).isNumber()) continue;
    json.key(variable.name).beginObject();
    json.key("variable").value(member->index);
    json.key("length").value(type.length);
    json.key("isWritable").value(isWritable(member->index));
    json.endObject();
  }
  json.endObject();
  json.endObject();
}

Json translate(const Unit& unit, const ComponentInfo& component, Index function, const Span& code) {
  const FunctionInfo& info = unit.functions[function];
  JsonWriter json;
  json.beginObject();
  json.key("code").value(unit.sources.text(code));
  json.key("isGuard").value(unit.program.functions[function].answersAtOnce);
  json.key("hasResult").value(info.result != kNone);
  json.key("parameters").array(namesOf(info.parameters));
  describePartData(json.key("data"), unit, component, unit.sources.text(code));
  json.endObject();
  const std::string job = json.take();
  // An `on-receive` is compiled once for each message.
  thread_local std::pair<std::string, std::string> last;
  if (last.first != job) last = {job, translateTypeScript(job)};
  return parseJson(last.second);
}

// What the checks on guards and on `on-exit` need to know. What a body hides from this, the run refuses.
void noteMember(Unit& unit, const ComponentInfo& component, FunctionInfo& info, const std::string& name,
                const Span& span) {
  requirePart(component, "use `self`", span);
  if (const auto callee = component.functions.find(name);
      callee != component.functions.end() && callee->second != kNone)
    info.calls.emplace_back(callee->second, span);
  const Component& compiled = unit.component(component);
  const auto isNamed = [&](const std::string& path) { return name == "*" || path.substr(0, path.find('.')) == name; };
  const auto isContinuous = [&](const Variable& variable) { return variable.isContinuous() && isNamed(variable.name); };
  const auto hasOutput = [&](const PortDefinition& port) {
    return compiled.kind == ComponentKind::Actuator && port.isInput && isNamed(port.name);
  };
  if (std::ranges::none_of(compiled.variables, isContinuous) && std::ranges::none_of(compiled.ports, hasOutput)) return;
  info.effects.try_emplace(Effect::ReadsNetwork, span);
  info.effects.try_emplace(Effect::ReadsNetworkInScript, span);
}

void noteFreeName(const ComponentInfo& component, FunctionInfo& info, const std::string& name, const Span& span) {
  constexpr auto kOfParts = std::to_array<std::string_view>(
      {"self", "msg", "index", "wait", "consume", "goto", "send", "reply", "now", "rand", "gauss"});
  const std::string_view written = std::string_view(name).substr(name.starts_with('$') ? 1 : 0);
  if (std::ranges::count(kOfParts, written) > 0) requirePart(component, concat("use `", written, '`'), span);
  if (name == "now") info.effects.try_emplace(Effect::ReadsClock, span);
  if (name == "goto") info.effects.try_emplace(Effect::Goes, span);
  if (name == "consume") info.effects.try_emplace(Effect::Consumes, span);
}

void emitCall(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& span) {
  Emitter emitter(unit, unit.functions[context.function].signatureSize);
  emitOpening(unit, component, emitter, context, span);
  const Operand task = emitter.reserve(1, span);
  emitter.emit({Op::Clear, 1, task}, span);
  emitter.emit({Op::Script, context.function, task}, span);
  emitter.finish(context.function, span);
}

void addBody(Unit& unit, const ComponentInfo& component, Translated body, const Json& syntax, const Lines& lines) {
  ScriptBody& added = unit.scriptBodies.emplace_back(ScriptBody{body.context.function, component.index});
  if (syntax.contains("rows")) {
    body.tree = readTree(syntax.at("rows"), [&](std::size_t line) { return lines.at(line); });
  } else {
    added.whyNotPlain = concat("uses ", syntax.at("uses").get<std::string>());
    added.notPlainAt = lines.at(syntax.at("line"));
  }
  added.translated = std::make_shared<const Translated>(std::move(body));
}

}  // namespace

void emitOpening(Unit& unit, ComponentInfo& component, Emitter& emitter, const BodyContext& context, const Span& span) {
  spendWcet(emitter, context, span);
  const auto& effects = unit.functions[context.function].effects;
  if (const auto consumes = effects.find(Effect::Consumes); consumes != effects.end())
    emitter.emit({Op::Note, noteConsume(unit, component, consumes->second)}, span);
}

std::vector<Diagnostic> explainBodies(const Unit& unit) {
  std::vector<Diagnostic> all;
  std::set<std::pair<Index, Index>> explained;
  for (const ScriptBody& body : unit.scriptBodies) {
    const Span& opening = body.translated->opening;
    if (body.whyNotPlain.empty() || !explained.emplace(opening.file, opening.begin).second) continue;
    const std::string& name = unit.program.functions[body.function].name;
    const std::string owner = body.component == kNone ? "" : unit.program.components[body.component].name;
    const bool hasName = unit.functions[body.function].decl != nullptr;
    all.push_back({Severity::Note, body.notPlainAt,
                   concat(hasName ? joinPath(owner, name) : concat(name, " of ", owner), " runs in QuickJS, since it ",
                          body.whyNotPlain)});
  }
  std::ranges::stable_sort(all, {}, [](const Diagnostic& note) { return std::pair(note.span.file, note.span.begin); });
  return all;
}

void compileBody(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& code,
                 const Span& opening) {
  // Strip the types. The translator also reports what the body uses, by line.
  const Lines lines(unit.sources, code);
  const Json translation = translate(unit, component, context.function, code);
  if (const auto error = translation.find("error"); error != translation.end()) {
    const std::string message = concat("in TypeScript: ", error->at("message").get<std::string>());
    const auto smartQuote = smartQuoteFault(unit.sources.text(lines.at(error->at("line"))));
    throw SourceError(lines.at(error->at("line"), error->at("column")), withCure(message, smartQuote.value_or("")));
  }
  for (const Json& line : translation.at("falsePowers"))
    unit.diagnostics.warning(lines.at(line),
                             "`^` is exclusive or, not a power; write `**`, or the numbers in hexadecimal");
  FunctionInfo& info = unit.functions[context.function];
  for (const Json& use : translation.at("members"))
    noteMember(unit, component, info, use.at("name"), lines.at(use.at("line")));

  // Each name that the model or the API gives a meaning becomes a parameter of a function around the body.
  std::string bindings;
  std::string names;
  const Json& reach = translation.at("reach");
  Translated body{
      .context = context, .opening = opening, .replaces = reach.at("replaces"), .mayCatch = reach.at("mayCatch")};
  bool& usesGlobals = body.usesGlobals;
  bool reachesGlobals =
      std::ranges::any_of(translation.at("members"), [](const Json& use) { return use.at("name") == "*"; });
  for (const Json& use : translation.at("names")) {
    const Name name{use.at("name"), lines.at(use.at("line"))};
    std::optional<Binding> binding = bind(unit, context.message, name);
    if (binding && binding->givesWay &&
        unit.sources.text(code).find("globalThis." + name.text) != std::string_view::npos)
      binding.reset();
    // Another body may have set the timer, and must then be woken.
    usesGlobals = usesGlobals || name.text == "clearTimeout" || name.text == "clearInterval";
    const bool isFree = !use.at("isDeclared").get<bool>();
    reachesGlobals = reachesGlobals ||
                     (binding ? binding->givesWay || binding->kind == Binding::Kind::Function : !use.at("isHarmless"));
    if (!binding) {
      usesGlobals = usesGlobals || (isFree && use.at("couldHold").get<bool>());
      continue;
    }
    if (binding->kind == Binding::Kind::Field && isFree) warnIfFieldHidesVariable(unit, component, name);
    if (!binding->isModels() && isFree) noteFreeName(component, info, name.text, name.span);
    if (!binding->isModels() && awaits(name.text) && component.isComponent()) {
      unit.component(component).awaits = true;
      // Its condition cannot be told from the rest of the body.
      if (name.text.starts_with("wait"))
        component.conditions.emplace_back(info).effects.try_emplace(Effect::WaitsInScript, name.span);
    }
    append(bindings, binding->description, ',');
    append(names, name.text, ',');
  }

  // Its entry in the script, with the model's place for each of its lines, for errors in a run.
  const auto& function = translation.at("code").get_ref<const std::string&>();
  append(body.source, context.function, ":{isAsync:", translation.at("isAsync").get<bool>() ? "true" : "false",
         ",bindings:[", bindings, "],make:(", names, ")=>", function, "},\n");
  const auto lineCount = static_cast<std::size_t>(std::ranges::count(function, '\n')) + 1;
  for (std::size_t line = 0; line < lineCount; ++line) body.linePlaces.push_back(unit.place(lines.at(line)));
  body.mayChangeGlobals = reachesGlobals && !reach.at("onlyReads");
  addBody(unit, component, std::move(body), translation.at("plain"), lines);
  emitCall(unit, component, context, opening);
}

}  // namespace arche::typescript
