// Gives each local a place for each of its types, and checks at run time only the reads that might come too early.
#include "engine/compile/code/python/locals.h"

#include <utility>

#include "engine/base/text.h"
#include "engine/compile/code/python/operators.h"

namespace arche::python {
namespace {

constexpr Slot kUnset = -1;

}  // namespace

void Locals::declareParameter(const Name& name, const Value& place) {
  locals_[name.text] = {.place = place, .declaration = name.span, .parameter = place};
}

std::vector<std::string> Locals::names() const {
  std::vector<std::string> all;
  all.reserve(locals_.size());
  for (const auto& entry : locals_) all.push_back(entry.first);
  return all;
}

void Locals::beginPass(Emitter& emitter, Operators& operators, const Span& span) {
  hasLearnt_ = false;
  assigned_.clear();
  for (auto& entry : locals_) {
    Entry& local = entry.second;
    local.hasFailed = false;
    std::vector<Value>& cases = local.place.cases;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (i > 0 || !local.parameter) {
        cases[i] = emitter.temporary(cases[i].type, span);
      } else if (cases[i].type != local.parameter->type) {
        cases[i] = emitter.temporary(cases[i].type, span);
        const Index top = emitter.top();
        emitter.store(cases[i], operators.convert(*local.parameter, cases[i].type, span), span);
        emitter.releaseTo(top);
      }
      cases[i].readOnly = "";
    }
    local.isAssigned = local.parameter.has_value();
    if (cases.size() <= 1 && !local.mayBeUnset) continue;
    local.place.tag = emitter.temporary(kInt64, span);
    emitter.store(local.place.tag, Value::scalar(kInt64, local.parameter ? cases[0].type : kUnset), span);
  }
}

Dynamic Locals::read(Unit& unit, Emitter& emitter, const Name& name) {
  Entry& local = locals_.at(name.text);
  unit.noteUse(name, local.declaration);
  const std::string problem = concat("the local `", name.text, "` has no value yet; assign it first");
  if (local.place.cases.empty())
    throw local.hasFailed ? SourceError::alreadyReported() : SourceError(name.span, problem);
  if (local.isAssigned) return local.place;
  if (!std::exchange(local.mayBeUnset, true)) hasLearnt_ = true;
  if (hasLearnt_) return local.place;
  const Value isSet = emitter.apply(Op::UnequalInt, kBool, local.place.tag, Value::scalar(kInt64, kUnset), name.span);
  const Index skip = emitter.emit({.op = Op::JumpIf, .b = isSet.at}, name.span);
  emitter.emit({Op::Fail, unit.string(problem)}, name.span);
  emitter.land(skip);
  return local.place;
}

void Locals::write(const Unit& unit, Emitter& emitter, const Name& name, const Dynamic& value) {
  Entry& local = locals_.at(name.text);
  unit.noteUse(name, local.declaration);
  Dynamic& place = local.place;
  for (const Value& next : value.cases) {
    if (place.find(next.type) != nullptr) continue;
    unit.noteLocalType(local.declaration, next.type);
    hasLearnt_ = true;
    place.cases.push_back({.type = next.type, .readOnly = ""});
    if (!place.isStatic()) place.tag.type = kInt64;
  }
  storeDynamic(emitter, place, value, name.span);
  markAssigned(name.text);
}

void Locals::widen(const std::string& name, Index from, Index to) {
  Entry& local = locals_.at(name);
  std::ranges::find(local.place.cases, from, &Value::type)->type = to;
  ++local.widenings;
  hasLearnt_ = true;
}

void Locals::markAssigned(const std::string& name) {
  if (!std::exchange(locals_.at(name).isAssigned, true)) assigned_.push_back(name);
}

Locals::Names Locals::rollBack(std::size_t checkpoint) {
  Names names;
  for (; assigned_.size() > checkpoint; assigned_.pop_back()) {
    locals_.at(assigned_.back()).isAssigned = false;
    names.insert(std::move(assigned_.back()));
  }
  return names;
}

void Locals::markFailed(const std::string& name) {
  if (const auto found = locals_.find(name); found != locals_.end()) found->second.hasFailed = true;
}

}  // namespace arche::python
