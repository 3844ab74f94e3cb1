// The one list of instructions. Each row says what the instruction's fields hold and what it does besides writing its
// result. The `Op` enum, the verifier and the disassembler are all made from it, so a new instruction needs only a row
// here and its meaning in the interpreter.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace arche {

// What one field of an instruction holds.
enum class FieldKind : std::uint8_t {
  Unused,

  // Operands that are only read.
  In,
  Ignored,       // the `c` of an operation on one value: it is read, and has no bearing on the result
  InBlock,       // n slots
  InArray,       // n slots that lie c further on
  InLong,        // a Python integer, in the form that n gives
  Payload,       // a message's fields
  FormatValues,  // the values of format n
  Drive,         // an actuator's Drive
  InPair,        // a list's header, or the parameters of a draw

  // Operands that are written.
  Out,
  InOut,
  OutBlock,
  InOutPair,
  OutArray,
  OutLong,
  Stream,       // a random stream, which a draw moves on
  Task,         // the frame's last slot, which names a TypeScript task for as long as that lives
  CalleeFrame,  // the rest of the frame; the slot before it keeps the way back

  // Plain numbers.
  Count,
  Flag,
  LiveSlots,  // how much of the frame is kept while the body is suspended
  LongForms,  // a python::LongInstruction
  Distribution,
  Figure,
  Forward,  // a position in the code
  Backward,
  Function,  // a row of the Program's table of that name
  String,
  Message,
  Format,
  Table,
  Unsimulated,
  Awaitable,
  State,  // a row of the component's table of that name
  Port,
  Statistic,
  Lock,
  SendEntry,  // a row of port n's `sends`
};

constexpr bool isOperand(FieldKind kind) { return kind >= FieldKind::In && kind <= FieldKind::CalleeFrame; }
constexpr bool isWritten(FieldKind kind) { return kind >= FieldKind::Out && kind <= FieldKind::CalleeFrame; }

// What an instruction may do besides reading and writing its operands, a bit each.
namespace effects {
constexpr unsigned kFails = 1U << 0U;      // it may end the body with an error
constexpr unsigned kLeaves = 1U << 1U;     // the instruction after it does not run next
constexpr unsigned kBurnsFuel = 1U << 2U;  // it counts towards the limit on what a body does between two waits
constexpr unsigned kSuspends = 1U << 3U;   // other bodies may run before the next instruction does
constexpr unsigned kReadsRun = 1U << 4U;   // it reads the clock, the job, the run's strings or the network
constexpr unsigned kChangesRun = 1U << 5U;
// It runs another function.
constexpr unsigned kAnything = kFails | kBurnsFuel | kSuspends | kReadsRun | kChangesRun;
}  // namespace effects

// A PURE row is `a = b OP c`, and lists the name, `c` and the effects. `compute` in vm/arithmetic.h gives its meaning,
// to the compiler and the interpreter alike. An OTHER row lists the name, `a`, `b`, `c`, `n` and the effects.
// `X` is only handed on, for ARCHE_PURE_OPS.
// clang-format off
#define ARCHE_OPCODES(PURE, OTHER, X) \
  /* Integers. They wrap at 64 bits. */ \
  PURE(X, AddInt,                    In,      0) \
  PURE(X, SubtractInt,               In,      0) \
  PURE(X, MultiplyInt,               In,      0) \
  PURE(X, DivideInt,                 In,      kFails) \
  PURE(X, RemainderInt,              In,      kFails) \
  PURE(X, DivideUnsigned,            In,      kFails) \
  PURE(X, RemainderUnsigned,         In,      kFails) \
  PURE(X, BitAnd,                    In,      0) \
  PURE(X, BitOr,                     In,      0) \
  PURE(X, BitXor,                    In,      0) \
  PURE(X, ShiftLeft,                 In,      kFails) \
  PURE(X, ShiftRight,                In,      kFails) \
  PURE(X, ShiftRightUnsigned,        In,      kFails) \
  PURE(X, AbsInt,                    Ignored, 0) \
  PURE(X, MinInt,                    In,      0) \
  PURE(X, MaxInt,                    In,      0) \
  PURE(X, MinUnsigned,               In,      0) \
  PURE(X, MaxUnsigned,               In,      0) \
  PURE(X, WrapSigned,                In,      0) \
  PURE(X, WrapUnsigned,              In,      0) \
  PURE(X, EqualInt,                  In,      0) \
  PURE(X, UnequalInt,                In,      0) \
  PURE(X, LessInt,                   In,      0) \
  PURE(X, AtMostInt,                 In,      0) \
  PURE(X, CompareUnsigned,           In,      0) \
  PURE(X, CompareUnsignedWithSigned, In,      0) \
  /* Floats. */ \
  PURE(X, AddFloat,                  In,      0) \
  PURE(X, SubtractFloat,             In,      0) \
  PURE(X, MultiplyFloat,             In,      0) \
  PURE(X, DivideFloat,               In,      kFails) \
  PURE(X, RemainderFloat,            In,      kFails) \
  PURE(X, NegateFloat,               Ignored, 0) \
  PURE(X, AbsFloat,                  Ignored, 0) \
  PURE(X, MinFloat,                  In,      0) \
  PURE(X, MaxFloat,                  In,      0) \
  PURE(X, EqualFloat,                In,      0) \
  PURE(X, UnequalFloat,              In,      0) \
  PURE(X, LessFloat,                 In,      0) \
  PURE(X, AtMostFloat,               In,      0) \
  /* Conversions, and functions of floats. */ \
  PURE(X, IntToFloat,                Ignored, 0) \
  PURE(X, UnsignedToFloat,           Ignored, 0) \
  PURE(X, FloatToInt,                Ignored, kFails) \
  PURE(X, NarrowFloat,               Ignored, 0) \
  PURE(X, Round,                     Ignored, 0) \
  PURE(X, Floor,                     Ignored, 0) \
  PURE(X, Ceil,                      Ignored, 0) \
  PURE(X, Sqrt,                      Ignored, 0) \
  PURE(X, Sin,                       Ignored, 0) \
  PURE(X, Cos,                       Ignored, 0) \
  PURE(X, Tan,                       Ignored, 0) \
  PURE(X, Asin,                      Ignored, 0) \
  PURE(X, Acos,                      Ignored, 0) \
  PURE(X, Atan,                      Ignored, 0) \
  PURE(X, Atan2,                     In,      0) \
  PURE(X, Tanh,                      Ignored, 0) \
  PURE(X, Exp,                       Ignored, 0) \
  PURE(X, Log10,                     Ignored, 0) \
  PURE(X, Ln,                        Ignored, 0) \
  PURE(X, Pow,                       In,      0) \
  /* Python's arithmetic, which fails where it would have to wrap. */ \
  PURE(X, AddChecked,                In,      kFails) \
  PURE(X, SubtractChecked,           In,      kFails) \
  PURE(X, MultiplyChecked,           In,      kFails) \
  PURE(X, ShiftLeftChecked,          In,      kFails) \
  PURE(X, ShiftRightAny,             In,      kFails) \
  PURE(X, AbsChecked,                Ignored, kFails) \
  PURE(X, TrueDivideInt,             In,      kFails) \
  PURE(X, FloorDivideInt,            In,      kFails) \
  PURE(X, ModuloInt,                 In,      kFails) \
  PURE(X, FloorDivideFloat,          In,      kFails) \
  PURE(X, ModuloFloat,               In,      kFails) \
  PURE(X, PowerFloat,                In,      kFails) \
  PURE(X, OrderInt,                  In,      0) \
  PURE(X, OrderUnsigned,             In,      0) \
  PURE(X, RoundEven,                 Ignored, 0) \
  PURE(X, RoundDigits,               In,      0) \
  PURE(X, FromEnd,                   In,      0) \
  PURE(X, CheckDomain,               In,      kFails) \
  /* JavaScript's arithmetic, which never fails, and the rest of its `Math`. */ \
  PURE(X, DivideQuietly,             In,      0) \
  PURE(X, RemainderQuietly,          In,      0) \
  PURE(X, FloatToIntOrZero,          Ignored, 0) \
  PURE(X, Truncate,                  Ignored, 0) \
  PURE(X, LeastFloat,                In,      0) \
  PURE(X, GreatestFloat,             In,      0) \
  PURE(X, ScriptPow,                 In,      0) \
  PURE(X, ScriptPower,               In,      0) \
  PURE(X, Hypot,                     In,      0) \
  PURE(X, Sinh,                      Ignored, 0) \
  PURE(X, Cosh,                      Ignored, 0) \
  PURE(X, Asinh,                     Ignored, 0) \
  PURE(X, Acosh,                     Ignored, 0) \
  PURE(X, Atanh,                     Ignored, 0) \
  PURE(X, Expm1,                     Ignored, 0) \
  PURE(X, Cbrt,                      Ignored, 0) \
  PURE(X, Log1p,                     Ignored, 0) \
  PURE(X, Log2,                      Ignored, 0) \
  /* a = b; n slots from b to a; n zeros at a */ \
  OTHER(X, Move,              Out,         In,           Unused,  Unused,      0) \
  OTHER(X, Copy,              OutBlock,    InBlock,      Unused,  Count,       0) \
  OTHER(X, Clear,             OutBlock,    Unused,       Unused,  Count,       0) \
  /* Fails unless 0 <= b < n */ \
  OTHER(X, CheckIndex,        Unused,      In,           Unused,  Count,       kFails) \
  /* n slots from b + c to a; n slots from b to a + c */ \
  OTHER(X, LoadAt,            OutBlock,    InArray,      In,      Count,       0) \
  OTHER(X, StoreAt,           OutArray,    InBlock,      In,      Count,       0) \
  /* For the list with the header b and room for n, a = the place in its ring: of element c; of one more; of the */ \
  /* oldest, or with 1 in c the newest, which it then no longer holds */ \
  OTHER(X, ListPlace,         Out,         InPair,       In,      Count,       kFails) \
  OTHER(X, ListGrow,          Out,         InOutPair,    Unused,  Count,       kFails) \
  OTHER(X, ListShrink,        Out,         InOutPair,    Flag,    Count,       kFails) \
  /* a = b OP c, on Python's long integers */ \
  OTHER(X, Long,              OutLong,     InLong,       InLong,  LongForms,   kFails) \
  /* To n: always; if b; unless b; unless the job's message is c */ \
  OTHER(X, Jump,              Unused,      Unused,       Unused,  Forward,     kLeaves) \
  OTHER(X, JumpIf,            Unused,      In,           Unused,  Forward,     0) \
  OTHER(X, JumpUnless,        Unused,      In,           Unused,  Forward,     0) \
  OTHER(X, JumpUnlessMessage, Unused,      Unused,       Message, Forward,     kReadsRun) \
  /* Back to n: always; after a += 1, while a < b */ \
  OTHER(X, Loop,              Unused,      Unused,       Unused,  Backward,    kLeaves | kFails | kBurnsFuel) \
  OTHER(X, CountUp,           InOut,       In,           Unused,  Backward,    kFails | kBurnsFuel) \
  /* Runs function n, whose frame starts at a */ \
  OTHER(X, Call,              CalleeFrame, Unused,       Unused,  Function,    kAnything) \
  OTHER(X, Return,            Unused,      Unused,       Unused,  Unused,      kLeaves) \
  /* Starts or resumes TypeScript function n. Its c is a GlobalsUse. */ \
  OTHER(X, Script,            Task,        Unused,       Count,   Function,    kAnything) \
  /* A run-time error whose text is n; or is format n with the values b */ \
  OTHER(X, Fail,              Unused,      Unused,       Unused,  String,      kLeaves | kFails) \
  OTHER(X, FailWith,          Unused,      FormatValues, Unused,  Format,      kLeaves | kFails | kReadsRun) \
  /* Waits for the duration b; goes to state c */ \
  OTHER(X, Wait,              Unused,      In,           Unused,  LiveSlots,   kSuspends | kChangesRun | kFails) \
  OTHER(X, Goto,              Unused,      Unused,       State,   LiveSlots,   kSuspends | kChangesRun) \
  /* a = the number of a wait for n, on element b of its port or on any with -1. It joins wait c, unless that is 0 */ \
  OTHER(X, Listen,            Out,         In,           In,      Awaitable,   kChangesRun) \
  /* Unless wait b is settled, suspends until it is, for at most the duration c in all */ \
  OTHER(X, Await,             Unused,      In,           In,      LiveSlots,   kSuspends | kChangesRun | kFails) \
  /* a = whether wait b for a condition is over, given the condition's value c */ \
  OTHER(X, Retest,            Out,         In,           In,      Unused,      kChangesRun) \
  /* Ends wait b. Of the n slots at a, the first = -1, or the arm or the kind of reply that settled it; the rest = */ \
  /* that message */ \
  OTHER(X, Take,              OutBlock,    In,           Unused,  Count,       kChangesRun | kFails) \
  OTHER(X, Unlock,            Unused,      Unused,       Unused,  Lock,        kChangesRun) \
  /* Takes the time of a core: the duration b; the wcet of function c, which it begins */ \
  OTHER(X, Consume,           Unused,      In,           Unused,  LiveSlots,   kSuspends | kChangesRun | kFails) \
  OTHER(X, Wcet,              Unused,      Unused,       Count,   LiveSlots,   kSuspends | kChangesRun) \
  /* Sends b on element c of port n; sends b to the job's sender as message n, and with 1 in c */ \
  /* fails in JavaScript's words */ \
  OTHER(X, Send,              SendEntry,   Payload,      In,      Port,        kChangesRun | kBurnsFuel) \
  OTHER(X, Reply,             Unused,      Payload,      Flag,    Message,     kReadsRun | kChangesRun | kFails | kBurnsFuel) \
  /* A Send whose reply settles the latest wait */ \
  OTHER(X, Request,           SendEntry,   Payload,      In,      Port,        kChangesRun | kBurnsFuel) \
  /* Writes to the trace: format n with the values b; once, the note of n */ \
  OTHER(X, Log,               Unused,      FormatValues, Unused,  Format,      kChangesRun | kBurnsFuel) \
  OTHER(X, Note,              Unused,      Unused,       Unused,  Unsimulated, kChangesRun) \
  /* a = the string of format n with the values b; -1, 0 or 1; the characters in b */ \
  OTHER(X, Format,            Out,         FormatValues, Unused,  Format,      kChangesRun | kBurnsFuel) \
  OTHER(X, CompareStrings,    Out,         In,           In,      Unused,      kReadsRun) \
  OTHER(X, StringLength,      Out,         In,           Unused,  Unused,      kReadsRun) \
  /* a = the time; the element of the port array that the job's message came by */ \
  OTHER(X, Now,               Out,         Unused,       Unused,  Unused,      kReadsRun) \
  OTHER(X, PortIndex,         Out,         Unused,       Unused,  Unused,      kReadsRun | kFails) \
  /* a = the next draw from the random stream b, evenly or normally distributed */ \
  OTHER(X, Uniform,           Out,         Stream,       Unused,  Unused,      0) \
  OTHER(X, Gauss,             Out,         Stream,       Unused,  Unused,      0) \
  /* The same from distribution n, with the parameters c */ \
  OTHER(X, Draw,              Out,         Stream,       InPair,  Distribution, kFails) \
  /* Adds the float b to statistic n; empties it; a = its figure c */ \
  OTHER(X, Observe,           Unused,      In,           Unused,  Statistic,   kChangesRun | kFails) \
  OTHER(X, Forget,            Unused,      Unused,       Unused,  Statistic,   kChangesRun) \
  OTHER(X, Figure,            Out,         Unused,       Figure,  Statistic,   kReadsRun) \
  /* a = table n at b, or at b and c */ \
  OTHER(X, LookUp,            Out,         In,           In,      Table,       0) \
  /* a = the present output of an actuator */ \
  OTHER(X, Output,            Out,         Drive,        Unused,  Unused,      kReadsRun) \
  /* Brings quantities and signals up to now; follows a store to a variable that equations read */ \
  OTHER(X, ReadNetwork,       Unused,      Unused,       Unused,  Unused,      kReadsRun | kChangesRun) \
  OTHER(X, TouchNetwork,      Unused,      Unused,       Unused,  Unused,      kChangesRun) \
  /* Follows a store to quantities: the states in the n slots from b + c take the values that are now there */ \
  OTHER(X, AssignStates,      Unused,      InArray,      In,      Count,       kChangesRun)
// clang-format on

#define ARCHE_OPCODE_APPLY(X, name, ...) X(name)
#define ARCHE_OPCODE_SKIP(...)
// Applies X to the name of each pure instruction.
#define ARCHE_PURE_OPS(X) ARCHE_OPCODES(ARCHE_OPCODE_APPLY, ARCHE_OPCODE_SKIP, X)

enum class Op : std::uint8_t {
#define ARCHE_OPCODE_NAME(X, name, ...) name,
  ARCHE_OPCODES(ARCHE_OPCODE_NAME, ARCHE_OPCODE_NAME, )
#undef ARCHE_OPCODE_NAME
};

struct Opcode {
  std::string_view name;
  FieldKind a = FieldKind::Unused;
  FieldKind b = FieldKind::Unused;
  FieldKind c = FieldKind::Unused;
  FieldKind n = FieldKind::Unused;
  unsigned effects = 0;
};

// In the order of Op.
inline constexpr auto kOpcodes = [] {
  using namespace effects;
#define ARCHE_OPCODE_ROW(X, name, a, b, c, n, effects) \
  Opcode{#name, FieldKind::a, FieldKind::b, FieldKind::c, FieldKind::n, effects},
#define ARCHE_OPCODE_PURE_ROW(X, name, c, effects) ARCHE_OPCODE_ROW(X, name, Out, In, c, Unused, effects)
  return std::array{ARCHE_OPCODES(ARCHE_OPCODE_PURE_ROW, ARCHE_OPCODE_ROW, )};
#undef ARCHE_OPCODE_PURE_ROW
#undef ARCHE_OPCODE_ROW
}();

constexpr const Opcode& opcodeOf(Op op) { return kOpcodes[static_cast<std::size_t>(op)]; }
constexpr bool hasEffect(Op op, unsigned effects) { return (opcodeOf(op).effects & effects) != 0; }
constexpr bool isPure(Op op) { return op < Op::Move; }
// Whether the host runs it, and may change the part's data or the fuel as it does.
constexpr bool reachesHost(Op op) { return hasEffect(op, effects::kChangesRun | effects::kSuspends); }
constexpr bool isSend(Op op) { return opcodeOf(op).a == FieldKind::SendEntry; }

// Its `n` is a position in the code.
constexpr bool isJump(Op op) { return opcodeOf(op).n == FieldKind::Forward || opcodeOf(op).n == FieldKind::Backward; }

}  // namespace arche
