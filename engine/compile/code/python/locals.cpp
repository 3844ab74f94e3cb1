#include "engine/compile/code/python/locals.h"

#include <utility>

#include "engine/base/text.h"

namespace arche::python {
namespace {

constexpr Slot kUnset = -1;

}  // namespace

void Locals::declareParameter(const std::string& name, const Value& place) {
  locals_[name] = {.place = place, .isParameter = true};
}

std::vector<std::string> Locals::names() const {
  std::vector<std::string> all;
  all.reserve(locals_.size());
  for (const auto& entry : locals_) all.push_back(entry.first);
  return all;
}

void Locals::beginPass(Emitter& emitter, const Span& span) {
  hasLearnt_ = false;
  assigned_.clear();
  for (auto& [name, local] : locals_) {
    local.hasFailed = false;
    std::vector<Value>& cases = local.place.cases;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (i > 0 || !local.isParameter) cases[i] = emitter.temporary(cases[i].type, span);
      cases[i].readOnly = "";
    }
    if (local.isParameter) assigned_.insert(name);
    if (cases.size() <= 1 && !local.mayBeUnset) continue;
    local.place.tag = emitter.temporary(kInt64, span);
    emitter.store(local.place.tag, Value::scalar(kInt64, local.isParameter ? cases[0].type : kUnset), span);
  }
}

Dynamic Locals::read(Unit& unit, Emitter& emitter, const Name& name) {
  Entry& local = locals_.at(name.text);
  const std::string problem = concat("the local `", name.text, "` has no value yet; assign it first");
  if (local.place.cases.empty())
    throw local.hasFailed ? SourceError::alreadyReported() : SourceError(name.span, problem);
  if (assigned_.contains(name.text)) return local.place;
  if (!std::exchange(local.mayBeUnset, true)) hasLearnt_ = true;
  if (hasLearnt_) return local.place;
  const Value isSet = emitter.apply(Op::UnequalInt, kBool, local.place.tag, Value::scalar(kInt64, kUnset), name.span);
  const Index skip = emitter.emit({.op = Op::JumpIf, .b = isSet.at}, name.span);
  emitter.emit({Op::Fail, unit.string(problem)}, name.span);
  emitter.land(skip);
  return local.place;
}

void Locals::write(Emitter& emitter, const Name& name, const Dynamic& value) {
  Dynamic& place = locals_.at(name.text).place;
  for (const Value& next : value.cases) {
    if (place.find(next.type) != nullptr) continue;
    hasLearnt_ = true;
    place.cases.push_back({.type = next.type, .readOnly = ""});
    if (!place.isStatic()) place.tag.type = kInt64;
  }
  storeDynamic(emitter, place, value, name.span);
  assigned_.insert(name.text);
}

void Locals::markFailed(const std::string& name) {
  if (const auto found = locals_.find(name); found != locals_.end()) found->second.hasFailed = true;
}

}  // namespace arche::python
