// The bytecode. What each field may hold comes from the opcode table, so an instruction that uses the existing kinds of
// field needs nothing here.
//
// A return address is safe because it lies just below its frame, where no operand reaches. A body ends because it can
// go backwards only by instructions that burn fuel.
#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/random.h"
#include "engine/program/entry_points.h"
#include "engine/program/long_instruction.h"
#include "engine/program/verifier/operand_sizes.h"

namespace arche::verifier {
namespace {

// The component of a function that several may run. It is checked against one that has nothing.
constexpr Index kAnyComponent = kNone - 1;

// What holds for every way in which a function can be started.
struct Context {
  Index component = kNone;
  Index payloadSlots = kNone;  // that the job's message is sure to have
  bool mayWait = true;
  bool mayGo = true;
};

// What a component's code may do with a part.
struct Rights {
  std::vector<Extent> writable;  // in order
  bool readsNetwork = false;
};

Rights rightsOf(const Program& program, const Component& component) {
  Rights rights;
  for (const Variable& variable : component.variables) {
    const Index size = program.types[variable.type].size;
    const bool isWritable = variable.kind == VariableKind::Var || variable.kind == VariableKind::Quantity;
    if (isWritable && size > 0) rights.writable.push_back({variable.offset, size});
    rights.readsNetwork = rights.readsNetwork || variable.isContinuous();
  }
  if (component.stream != kNone) rights.writable.push_back({component.stream, 1});
  std::ranges::sort(rights.writable, {}, &Extent::first);
  return rights;
}

const Signature* findSignature(const Program& program, Index function) {
  const std::vector<Signature>& signatures = program.scripts.signatures;
  const auto found = std::ranges::lower_bound(signatures, function, {}, &Signature::function);
  return found != signatures.end() && found->function == function ? &*found : nullptr;
}

Wide slotsOf(const Program& program, const Signature& signature) {
  require(isRowOrNone(signature.result, program.types), "a signature's types");
  Wide slots = signature.result == kNone ? 0 : program.types[signature.result].size;
  for (const Index type : signature.parameters) {
    require(type < program.types.size(), "a signature's types");
    slots += program.types[type].size;
  }
  return slots;
}

class FunctionChecker {
 public:
  FunctionChecker(const Program& program, Index index, const Context& context, const Component& component,
                  const Rights& rights)
      : program_(program),
        index_(index),
        function_(program.functions[index]),
        component_(component),
        context_(context),
        rights_(rights),
        operands_(program, function_, component) {}

  void check() {
    require(function_.end > function_.entry && hasEffect(program_.code[function_.end - 1].op, effects::kLeaves),
            "a function's end");
    try {
      for (at_ = function_.entry; at_ < function_.end; ++at_) checkInstruction(program_.code[at_]);
    } catch (Violation& violation) {
      violation.instruction = at_;
      throw;
    }
  }

 private:
  void checkInstruction(const Instruction& i) {
    const Index jumpedFrom = operands_.arriveAt(at_);
    while (!payloads_.empty() && payloads_.back().since > jumpedFrom) payloads_.pop_back();

    // The plain numbers come first, since the operands' sizes depend on them.
    const Opcode& opcode = opcodeOf(i.op);
    require(isValidNumber(opcode.n, i.n, i), "an instruction's number");
    const auto fields = operandFieldsOf(i);
    for (const auto& [kind, value] : fields) {
      require(kind == FieldKind::Unused ? value == 0 : isValidNumber(kind, value, i), "an instruction's number");
    }
    const OperandSizes::Sizes sizes = operands_.sizesOf(i);
    for (std::size_t field = 0; field < fields.size(); ++field) {
      const auto [kind, value] = fields[field];
      if (isOperand(kind)) checkOperand(kind, value, sizes[field]);
    }
    checkSpecialRules(i, jumpedFrom != kNone);

    // Only now does what it writes change what is known.
    operands_.pass(at_, sizes);
    if (i.op == Op::JumpUnlessMessage) payloads_.push_back({at_ + 1, program_.messages[i.c].size});
  }

  [[nodiscard]] bool isValidNumber(FieldKind kind, Index number, const Instruction& i) const {
    switch (kind) {
      case FieldKind::Flag:
        return number <= 1;
      case FieldKind::LiveSlots:
        return number <= function_.frameSize;
      case FieldKind::LongForms: {
        using python::LongForm;
        const auto forms = std::bit_cast<python::LongInstruction>(number);
        return forms.op <= python::LongOp::TrueDivide && forms.result <= LongForm::TypeTag &&
               forms.left <= LongForm::Float && forms.right <= LongForm::Long;
      }
      case FieldKind::Distribution:
        return number < random::kDistributionNames.size();
      case FieldKind::Figure:
        return number < kFigureNames.size();
      case FieldKind::Awaitable:
        return number < program_.awaitables.size() && isOwn(program_.awaitables[number]);
      case FieldKind::Statistic:
        return number < component_.statistics.size();
      case FieldKind::Lock:
        return number < component_.locks.size();
      case FieldKind::String:
        return number < program_.strings.size();
      case FieldKind::Message:
        return number < program_.messages.size();
      case FieldKind::Format:
        return number < program_.formats.size();
      case FieldKind::Table:
        return number < program_.tables.size();
      case FieldKind::Unsimulated:
        return number < program_.unsimulated.size();
      case FieldKind::State:
        return number != kRootState && number < component_.machine.states.size();
      case FieldKind::Port:
        return number < component_.ports.size() && !component_.ports[number].isInput;
      case FieldKind::SendEntry:
        return number < component_.ports[i.n].sends.size();
      default:
        // Jumps and functions are checked beforehand, and a count is checked with the operand that it sizes.
        return true;
    }
  }

  [[nodiscard]] bool isOwn(const Awaitable& awaited) const {
    if (awaited.kind == Awaitable::Kind::Condition) return true;
    if (awaited.kind == Awaitable::Kind::Lock) return awaited.member < component_.locks.size();
    return awaited.kind < Awaitable::Kind::Lock && awaited.member < component_.ports.size() &&
           isRowOrNone(awaited.message, program_.messages);
  }

  void checkOperand(FieldKind kind, Operand at, Wide size) const {
    const Extent extent{offsetOf(at), size};
    const Space space = spaceOf(at);
    const Index payloadSlots = payloads_.empty() ? context_.payloadSlots : payloads_.back().slots;
    const std::array spaceSizes{function_.frameSize, component_.size, sizeOf(program_.constants), payloadSlots};
    require(extent.end() <= spaceSizes[static_cast<std::size_t>(space)], "an operand's range");
    // Sending takes a block of the heap, which may move the message.
    require(kind != FieldKind::Payload || space != Space::Message, "where a payload lies");
    if (!isWritten(kind) || space == Space::Frame) return;

    const auto after = std::ranges::upper_bound(rights_.writable, extent.first, {}, &Extent::first);
    const bool isInVariable = after != rights_.writable.begin() && extent.end() <= std::prev(after)->end();
    require(space == Space::Part && (isInVariable || size == 0), "what an instruction writes to");
  }

  void checkSpecialRules(const Instruction& i, bool isJumpedTo) const {
    switch (i.op) {
      case Op::CheckIndex:
      case Op::ListPlace:
      case Op::ListGrow:
      case Op::ListShrink:
        return require(i.n > 0, "an index's check");
      case Op::Take:
        return require(i.n > 0 && component_.awaits && context_.mayWait, "the end of a wait");
      case Op::Listen:
      case Op::Await:
      case Op::Retest:
      case Op::Unlock:
        return require(component_.awaits && context_.mayWait, "a body that must not wait");
      case Op::Request:
        require(component_.awaits, "a body that must not wait");
        [[fallthrough]];
      case Op::Send:
        return require(operands_.checkedBoundOf(i.c) < component_.ports[i.n].length, "a port's index");
      case Op::Call:
        return require(spaceOf(i.a) == Space::Frame && offsetOf(i.a) > 0, "a callee's frame");
      case Op::Wait:
      case Op::Consume:
        return require(context_.mayWait, "a body that must not wait");
      case Op::Goto:
        return require(context_.mayGo, "a body that must not change state");
      case Op::ReadNetwork:
        return require(rights_.readsNetwork, "a read of the network");
      case Op::AssignStates:
        return require(spaceOf(i.b) == Space::Part, "an assignment to a state");
      case Op::Script: {
        // A task slot that is not 0 resumes a task, so only the engine may have filled it.
        const Signature* signature = findSignature(program_, index_);
        require(i.n == index_ && signature != nullptr && i.a == operand(Space::Frame, function_.frameSize - 1) &&
                    slotsOf(program_, *signature) < function_.frameSize && at_ > function_.entry && !isJumpedTo,
                "a call of TypeScript");
        require(signature->component == (context_.component == kAnyComponent ? kNone : context_.component),
                "a function's component");
        const Instruction& before = program_.code[at_ - 1];
        return require(before.op == Op::Clear && before.a == i.a && before.n == 1, "a call of TypeScript");
      }
      default:
        return;
    }
  }

  // The size of a message that the code has tested for.
  struct KnownPayload {
    Index since = 0;
    Index slots = 0;
  };

  const Program& program_;
  Index index_;
  const Function& function_;
  const Component& component_;
  const Context& context_;
  const Rights& rights_;
  OperandSizes operands_;
  Index at_ = 0;
  std::vector<KnownPayload> payloads_;
};

// The interpreter decodes all the code, so this much must hold even where nothing runs.
void checkOutline(const Program& program) {
  require(program.codePlaces.size() == program.code.size(), "the code's places");
  for (const Index place : program.codePlaces) require(place < program.places.size(), "the code's places");
  for (const Instruction& i : program.code) {
    require(static_cast<std::size_t>(i.op) < kOpcodes.size(), "an opcode");
    require(!isJump(i.op) || i.n < program.code.size(), "a jump's target");
    require(opcodeOf(i.op).n != FieldKind::Function || i.n < program.functions.size(), "a callee");
  }
  require(program.largestFrame < limits::kStackSlots, "the largest frame");
  std::vector<bool> isTaken(program.code.size());
  for (const Function& function : program.functions) {
    require(function.entry <= function.end && function.end <= program.code.size() &&
                function.frameSize <= program.largestFrame &&
                Wide{function.resultSize} + function.argumentSize <= function.frameSize,
            "a function");
    // An instruction is decoded for one component, so no two functions may share it.
    for (Index at = function.entry; at < function.end; ++at) {
      require(!isTaken[at], "a function");
      isTaken[at] = true;
    }
  }
}

void checkSignatures(const Program& program) {
  const Scripts& scripts = program.scripts;
  Wide next = 0;
  for (const Signature& signature : scripts.signatures) {
    require(signature.function >= next && signature.function < program.functions.size() &&
                slotsOf(program, signature) <= program.functions[signature.function].frameSize,
            "a signature");
    require(scripts.networkInputs.size() >= program.components.size() &&
                (signature.component == kNone || (signature.component < program.components.size() &&
                                                  program.components[signature.component].stream != kNone)),
            "a signature's component");
    next = Wide{signature.function} + 1;
  }
}

// Narrows each function's context by its entry points, and then by its callers until nothing changes.
std::vector<Context> contextsOf(const Program& program) {
  const std::vector<EntryPoint> entryPoints = entryPointsOf(program);
  std::vector<Context> contexts(program.functions.size());
  std::vector<Index> open;
  const auto reach = [&](Index function, const Context& from) {
    require(function < contexts.size(), "a body's function");
    Context& context = contexts[function];
    const bool isShared = context.component != kNone && context.component != from.component;
    const Index component = isShared ? kAnyComponent : from.component;
    const bool callsChange =
        context.component != component || (context.mayWait && !from.mayWait) || (context.mayGo && !from.mayGo);
    context = {component, std::min(context.payloadSlots, from.payloadSlots), context.mayWait && from.mayWait,
               context.mayGo && from.mayGo};
    if (callsChange) open.push_back(function);
  };
  for (const EntryPoint& entry : entryPoints) {
    const bool answersAtOnce = entry.role == EntryPoint::Role::Guard || entry.role == EntryPoint::Role::Delay ||
                               entry.role == EntryPoint::Role::Sampler;
    reach(entry.function, {entry.component, entry.message == kNone ? 0 : program.messages[entry.message].size,
                           !answersAtOnce, !answersAtOnce && entry.role != EntryPoint::Role::OnExit});
    const Function& function = program.functions[entry.function];
    require(!answersAtOnce || (function.answersAtOnce && function.frameSize > 0), "a guard or a delay");
  }
  for (const Signature& signature : program.scripts.signatures) {
    if (signature.component == kNone) reach(signature.function, {kAnyComponent, 0});
  }
  for (const Invariant& invariant : program.invariants) {
    reach(invariant.condition.function, {kAnyComponent, 0, false, false});
    const Function& function = program.functions[invariant.condition.function];
    for (Index at = function.entry; at < function.end; ++at)
      require(!hasEffect(program.code[at].op, effects::kChangesRun), "an invariant's code");
  }
  while (!open.empty()) {
    const Function& caller = program.functions[open.back()];
    Context passed = contexts[open.back()];
    passed.payloadSlots = 0;
    open.pop_back();
    for (Index at = caller.entry; at < caller.end; ++at) {
      if (program.code[at].op == Op::Call) reach(program.code[at].n, passed);
    }
  }
  return contexts;
}

}  // namespace

void checkCode(const Program& program) {
  checkOutline(program);
  checkSignatures(program);
  std::vector<Rights> rights;
  rights.reserve(program.components.size());
  for (const Component& component : program.components) rights.push_back(rightsOf(program, component));
  const std::vector<Context> contexts = contextsOf(program);
  for (Index function = 0; function < contexts.size(); ++function) {
    const Context& context = contexts[function];
    if (context.component == kAnyComponent) {
      FunctionChecker(program, function, context, Component{}, Rights{}).check();
    } else if (context.component != kNone) {
      FunctionChecker(program, function, context, program.components[context.component], rights[context.component])
          .check();
    }
  }
}

}  // namespace arche::verifier
