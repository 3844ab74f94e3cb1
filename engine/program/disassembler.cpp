// The opcode table says what each field holds, so no instruction needs code of its own here. The work is in finding a
// name for each number. docs/command-line.md explains the listing.
#include "engine/program/disassembler.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "engine/base/encoding.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/program/entry_points.h"
#include "engine/program/long_instruction.h"
#include "engine/program/values.h"

namespace arche {
namespace {

std::string quotedText(std::string_view text) {
  std::string out = "\"";
  appendPrintable(out, text);
  return out + '"';
}

// A slot carries no type. One that is small is taken for an integer, since as a float it would be subnormal or a NaN.
std::string untypedText(Slot slot) {
  constexpr Slot kSmall = Slot{1} << 52;
  constexpr std::size_t kLongestLikelyFloat = 12;
  if (slot > -kSmall && slot < kSmall) return concat(slot);
  std::string text = concat(asFloat(slot));
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  const bool isInDoubt = text.size() > kLongestLikelyFloat || asFloat(slot) == 0 || text == "NaN";
  return isInDoubt ? fmt::format("{:#x} ({})", static_cast<std::uint64_t>(slot), text) : text;
}

std::string longFormsText(Index number) {
  constexpr std::array kOps{"keep", "+", "-", "*", "**", "<<", ">>", "&", "|", "^", "//", "%", "round", "/"};
  constexpr std::array kForms{"signed", "unsigned", "long", "float", "bits", "tag"};
  static_assert(kOps.size() == static_cast<std::size_t>(python::LongOp::TrueDivide) + 1);
  const auto forms = std::bit_cast<python::LongInstruction>(number);
  const auto formText = [&](python::LongForm form) { return kForms[static_cast<std::size_t>(form)]; };
  return concat(formText(forms.result), " = ", formText(forms.left), ' ', kOps[static_cast<std::size_t>(forms.op)], ' ',
                formText(forms.right));
}

std::string formatText(const Program& program, const Format& format) {
  std::string text;
  for (std::size_t i = 0; i < format.types.size(); ++i) {
    const bool hasSpec = !format.specs.empty() && !format.specs[i].empty();
    append(text, format.pieces[i], '{', format.types[i] == kNone ? "tagged" : program.types[format.types[i]].name,
           hasSpec ? ':' + format.specs[i] : "", '}');
  }
  return quotedText(text + format.pieces.back());
}

std::string transitionText(const Machine& machine, const Transition& transition) {
  std::string text = machine.states[transition.source].name;
  if (transition.target != kNone) append(text, " -> ", machine.states[transition.target].name);
  if (transition.trigger == Trigger::When) return text + " (when)";
  return transition.triggerText.empty() ? text : concat(text, " on ", transition.triggerText);
}

std::string roleText(const Program& program, const EntryPoint& entry) {
  using Role = EntryPoint::Role;
  const Component& component = program.components[entry.component];
  const Machine& machine = component.machine;
  switch (entry.role) {
    case Role::OnReceive:
    case Role::Handler:
      return concat("for ", program.messages[entry.message].name, " on ", component.ports[entry.row].name);
    case Role::OnEnter:
    case Role::OnExit:
      return "of " + machine.states[entry.row].name;
    case Role::Guard:
    case Role::Delay:
    case Role::Action:
      return "of " + transitionText(machine, machine.transitions[entry.row]);
    case Role::Sampler:
      return "the average " + component.statistics[entry.row].name;
    case Role::Step:
      return "for thread " + program.threads[entry.row].name;
    default:
      return "";
  }
}

// A value that a user could name: `at.x`, `samples[2]`.
struct NamedValue {
  std::string name;
  Index type = kNone;
};

// The value that has `size` slots and starts `offset` slots into `value`; failing that, the innermost one around it.
NamedValue narrowed(const Program& program, NamedValue value, Index offset, Index size) {
  for (;;) {
    const Type& type = program.types[value.type];
    if (type.isScalar() || type.kind == TypeKind::List || type.size == 0 ||
        (offset == 0 && size > 1 && type.size <= size))
      return value;
    if (type.kind == TypeKind::Array) {
      const Index stride = program.types[type.element].size;
      value = {concat(value.name, '[', offset / stride, ']'), type.element};
      offset %= stride;
    } else {
      const Field& field = *std::prev(std::ranges::upper_bound(type.fields, offset, {}, &Field::offset));
      value = {concat(value.name, '.', field.name), field.type};
      offset -= field.offset;
    }
  }
}

class FunctionPrinter {
 public:
  FunctionPrinter(const Program& program, const Component& component, const Function& function, Index message)
      : program_(program), component_(component), function_(function), message_(message) {
    for (Index at = function.entry; at < function.end; ++at) {
      if (isJump(program.code[at].op)) labels_[program.code[at].n];
    }
    Index count = 0;
    for (auto& entry : labels_) entry.second = concat('L', ++count);
  }

  void print(std::string& out) {
    constexpr std::size_t kPlaceColumn = 72;
    const Index known = message_;
    const Place* previous = nullptr;
    for (Index at = function_.entry; at < function_.end; ++at) {
      const Instruction& i = program_.code[at];
      const auto label = labels_.find(at);
      if (label != labels_.end()) message_ = known;
      std::string line = fmt::format("{:>6}  {:<4} {:<17} {}", at, label == labels_.end() ? "" : label->second + ':',
                                     opcodeOf(i.op).name, fieldsText(i));
      line.erase(line.find_last_not_of(' ') + 1);
      if (i.op == Op::JumpUnlessMessage) message_ = i.c;

      // A place is shown where the source line changes.
      const Place& place = program_.places[program_.codePlaces[at]];
      if (previous == nullptr || previous->file != place.file || previous->line != place.line) {
        line.append(kPlaceColumn - std::min(countCharacters(line), kPlaceColumn - 1), ' ');
        appendPrintable(line, "; " + program_.placeText(program_.codePlaces[at]));
      }
      previous = &place;
      append(out, line, '\n');
    }
  }

 private:
  [[nodiscard]] std::string fieldsText(const Instruction& i) const {
    const Opcode& opcode = opcodeOf(i.op);
    std::vector<std::string> fields;
    for (const auto& [kind, value] : {std::pair(opcode.a, i.a), std::pair(opcode.b, i.b), std::pair(opcode.c, i.c)}) {
      if (kind == FieldKind::Unused || kind == FieldKind::Ignored) continue;
      fields.push_back(isOperand(kind) ? operandText(kind, value, i) : numberText(kind, value, i));
    }
    if (opcode.n != FieldKind::Unused) fields.push_back(numberText(opcode.n, i.n, i));
    std::string text;
    for (const std::string& field : fields) append(text, text.empty() ? "" : ", ", field);
    return text;
  }

  [[nodiscard]] std::string numberText(FieldKind kind, Index number, const Instruction& i) const {
    switch (kind) {
      case FieldKind::LiveSlots:
        return concat("keeps ", number);
      case FieldKind::LongForms:
        return longFormsText(number);
      case FieldKind::Forward:
      case FieldKind::Backward:
        return labels_.at(number);
      case FieldKind::Function:
        return concat(program_.functions[number].name, " #", number);
      case FieldKind::String:
        return quotedText(program_.strings[number]);
      case FieldKind::Message:
        return program_.messages[number].name;
      case FieldKind::Table:
        return program_.tables[number].name;
      case FieldKind::Format:
        return formatText(program_, program_.formats[number]);
      case FieldKind::Unsimulated:
        return quotedText(program_.unsimulated[number].text);
      case FieldKind::State:
        return component_.machine.states[number].name;
      case FieldKind::Port:
        return component_.ports[number].name;
      case FieldKind::Distribution:
        return std::string(random::kDistributionNames[number]);
      case FieldKind::Figure:
        return std::string(kFigureNames[number]);
      case FieldKind::Awaitable:
        return awaitedText(program_, component_, program_.awaitables[number]);
      case FieldKind::Statistic:
        return component_.statistics[number].name;
      case FieldKind::Lock:
        return component_.locks[number];
      case FieldKind::SendEntry:
        return program_.messages[component_.ports[i.n].sends[number].message].name;
      default:
        return concat(number);
    }
  }

  [[nodiscard]] Index payloadType(const Instruction& i) const {
    return program_.messages[isSend(i.op) ? component_.ports[i.n].sends[i.a].message : i.n].type;
  }

  [[nodiscard]] std::string operandText(FieldKind kind, Operand at, const Instruction& i) const {
    if (spaceOf(at) == Space::Frame) return concat('r', offsetOf(at));
    if (spaceOf(at) == Space::Constant) return constantText(kind, offsetOf(at), i);
    Index size = opcodeOf(i.op).n == FieldKind::Count && kind != FieldKind::In ? i.n : 1;
    if (kind == FieldKind::Payload) size = program_.types[payloadType(i)].size;
    return valueAt(at, size).name;
  }

  // For an operand in a part's data or in the message.
  [[nodiscard]] NamedValue valueAt(Operand at, Index size) const {
    const Index offset = offsetOf(at);
    if (spaceOf(at) == Space::Message) {
      const bool isKnown = message_ != kNone && offset < program_.messages[message_].size;
      return isKnown ? narrowed(program_, {"msg", program_.messages[message_].type}, offset, size)
                     : NamedValue{concat("msg+", offset)};
    }
    for (const Variable& variable : component_.variables) {
      if (offset - variable.offset >= program_.types[variable.type].size) continue;
      return narrowed(program_, {"self." + variable.name, variable.type}, offset - variable.offset, size);
    }
    for (const PortDefinition& port : component_.ports) {
      if (offset - port.data >= port.stride * port.length) continue;
      const Index within = offset - port.data;
      for (const PortMessage& received : port.receives) {
        const auto number = std::ranges::find(received.numbers, within % port.stride, &DeviceNumber::inPort);
        if (number == received.numbers.end()) continue;
        return {
            concat("self.", port.name, port.isArray ? concat('[', within / port.stride, ']') : "", '.', number->name)};
      }
    }
    return {offset == component_.stream ? "stream" : concat("self+", offset)};
  }

  // kNone unless the instruction shows it.
  [[nodiscard]] Index typeOfConstant(FieldKind kind, const Instruction& i) const {
    if (kind == FieldKind::Payload) return payloadType(i);
    if (i.op == Op::Wait || i.op == Op::Consume) return kDuration;
    if (i.op == Op::CompareStrings || i.op == Op::StringLength) return kString;
    if ((i.op != Op::Move && i.op != Op::Copy) || spaceOf(i.a) != Space::Part) return kNone;
    const Index size = i.op == Op::Move ? 1 : i.n;
    const Index type = valueAt(i.a, size).type;
    return type != kNone && program_.types[type].size == size ? type : kNone;
  }

  [[nodiscard]] std::string constantText(FieldKind kind, Index offset, const Instruction& i) const {
    constexpr Index kMostShown = 16;
    const Index type = typeOfConstant(kind, i);
    if (type != kNone && program_.types[type].size <= kMostShown) {
      std::string text;
      ValuePrinter(program_, {})
          .appendJson(text, type, program_.constants.data() + offset, ValuePrinter::Durations::WithUnits);
      return text;
    }
    if (kind == FieldKind::In || kind == FieldKind::InLong) return untypedText(program_.constants[offset]);
    if (kind != FieldKind::InBlock || i.n > kMostShown) return concat("constants+", offset);
    std::string text;
    for (Index slot = 0; slot < i.n; ++slot)
      append(text, slot == 0 ? "" : " ", untypedText(program_.constants[offset + slot]));
    return concat('{', text, '}');
  }

  const Program& program_;
  const Component& component_;
  const Function& function_;
  Index message_;  // that the job is known to have at the present instruction
  std::map<Index, std::string> labels_;
};

}  // namespace

std::string disassemble(const Program& program) {
  // Sort the functions by component, each with its entry points.
  const std::vector<EntryPoint> entryPoints = entryPointsOf(program);
  const std::vector<Index> owners = ownersOf(program, entryPoints);
  std::vector<std::vector<const EntryPoint*>> entriesOf(program.functions.size());
  for (const EntryPoint& entry : entryPoints) entriesOf[entry.function].push_back(&entry);
  std::map<Index, std::vector<Index>> functionsOf;
  for (const Part& part : program.parts) functionsOf[part.component];
  for (Index function = 0; function < owners.size(); ++function) {
    if (const auto used = functionsOf.find(owners[function]); used != functionsOf.end()) {
      used->second.push_back(function);
    }
  }

  std::string out = concat("system ", program.system, '\n');
  for (const auto& [owner, functions] : functionsOf) {
    const Component& component = program.components[owner];
    if (!functions.empty()) append(out, "\ncomponent ", component.name, '\n');
    for (const Index index : functions) {
      const Function& function = program.functions[index];
      const std::vector<const EntryPoint*>& entries = entriesOf[index];
      std::vector<std::string> roles;
      roles.reserve(entries.size());
      for (const EntryPoint* entry : entries) roles.push_back(roleText(program, *entry));
      std::erase(roles, "");
      append(out, "\n  #", index, ' ', function.name, roles.empty() ? "" : " ");
      appendPrintable(out, listed(roles));
      append(out, ", frame ", function.frameSize, '\n');
      FunctionPrinter(program, component, function, entries.empty() ? kNone : entries.front()->message).print(out);
    }
  }
  return out;
}

}  // namespace arche
