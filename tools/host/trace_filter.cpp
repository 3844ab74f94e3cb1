// A part called `log` hides the kind of that name, which can then be asked for as `kind:log`.
#include "tools/host/trace_filter.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/program/fault.h"
#include "engine/run/trace_printing.h"

namespace arche {
namespace {

Index messageIn(const Program& program, const TraceEvent& event) {
  if (const trace::Message* message = event.asMessage()) return message->message;
  if (const auto* ignored = event.as<trace::Ignored>()) return ignored->message;
  if (const auto* deferred = event.as<trace::Deferred>()) return deferred->message;
  const auto* change = event.as<trace::StateChange>();
  if (change == nullptr || change->cause == kNone) return kNone;
  return program.componentOf(event.part).machine.transitions[change->cause].message;
}

}  // namespace

EventFilter::EventFilter(const Program& program, const std::vector<std::string>& words, Time from, Time to)
    : from_(from), to_(to) {
  if (words.empty()) return;
  const Names names(program);
  for (const std::string& written : words) {
    const std::string word(trimmed(written));
    const auto* const kind = std::ranges::find(kTraceKindNames, word.starts_with("kind:") ? word.substr(5) : word);
    if (names.findPart(word) != kNone || names.findPart(word + "[0]") != kNone) {
      parts_.resize(program.parts.size());
      for (const Index part : partsNamed(names, word))
        std::fill(parts_.begin() + part, parts_.begin() + withInnerParts(program, part).end, true);
    } else if (const Index message = findNamed(program.messages, word); message != kNone) {
      messages_.push_back(message);
    } else if (kind != kTraceKindNames.end()) {
      kinds_.push_back(static_cast<TraceKind>(kind - kTraceKindNames.begin()));
    } else {
      std::vector<std::string> known = namesOf(program.messages);
      known.insert(known.begin(), kTraceKindNames.begin(), kTraceKindNames.end());
      for (const Part& part : std::span(program.parts).subspan(1)) known.push_back(part.path);
      throw Refusal(withCure(concat('`', word, "` is no part, message or kind of event"), suggestion(word, known)));
    }
  }
}

bool EventFilter::passes(const Program& program, const TraceEvent& event) const {
  if (event.time < from_ || event.time > to_) return false;
  if (!kinds_.empty() && std::ranges::count(kinds_, event.kind()) == 0) return false;
  if (!messages_.empty() && std::ranges::count(messages_, messageIn(program, event)) == 0) return false;
  if (parts_.empty() || parts_[event.part]) return true;
  // A fault is filed under its first target only, and one that heals everything under none.
  if (const auto* fault = event.as<trace::Fault>()) {
    bool befallsOne = fault->targets.empty();
    fault->forEachTarget([&](std::string_view target) {
      for (Index part = 1; part < parts_.size(); ++part) {
        const std::string& path = program.parts[part].path;
        befallsOne = befallsOne || (parts_[part] && (startsWithName(path, target) || startsWithName(target, path)));
      }
    });
    return befallsOne;
  }
  const trace::Message* message = event.asMessage();
  return message != nullptr && message->to != kNone && parts_[program.ports[message->to].part];
}

}  // namespace arche
