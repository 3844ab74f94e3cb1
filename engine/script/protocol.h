// What the engine and the prelude say to each other. prelude/engine.ts has the same lists, in the same order.
//
// A value crosses as its scalars, in the order of its slots: the prelude pushes them before a request, and takes them
// after one. A list is only what it holds, with its count pushed last or taken first. An enum is its position, and an
// integer that a JavaScript number cannot hold is its decimal text.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "engine/base/maths.h"

namespace arche {

// A task is one call of a TypeScript function from the bytecode, with all that it awaits.
enum class ScriptAction : std::uint8_t {
  Start,         // task, function; its arguments are there to take
  StartInExit,   // likewise, where it may not `goto`
  StartInGuard,  // likewise, where it may not wait either
  Resume,        // task
  Drop,          // task
  Test,          // wait; its condition is only worked out, and told with Retest
};

// The comments give `first`, `second` and `value`, as far as they are used, then the answer.
enum class ScriptAsk : std::uint8_t {
  Take,       // -> a scalar
  Push,       // -, -, a scalar
  Read,       // variable, slot -> a scalar
  Write,      // variable, slot, a scalar
  Output,     // port, element, which of its driven numbers -> the actuator's output
  Message,    // -> the type of the job's message, whose fields are there to take; or -1
  PortIndex,  // -> the element of the port array that it came by; or -1
  Send,       // port, element, the message's type
  Reply,      // the message's type -> why it cannot be sent, or 0
  Log,        // -, -, text
  Uniform,    // -> a draw
  Gauss,      // -> a draw
  Maths,      // which, x, y -> the result
  Caught,     // an exception was; making one takes as long as many branches
  Work,       // the units of the budget that built-ins have used, the bytes that one is about to allocate
  Part,       // -> the part whose body this is
  Wake,       // task; it is resumed in this instant, if it sleeps
  Stray,      // part, -, a stack trace; a callback of that part's has run after its body returned
  LookUp,     // table, x, y -> its value there
  Wcet,       // function, whether its call is not awaited -> the nanoseconds to spend before its statements
  Consume,    // nanoseconds -> those to spend
  Owed,       // -> the nanoseconds to spend for calls that were not awaited
  Store,      // variable, slot, type; what was pushed goes there
  Draw,       // distribution, its two parameters -> a draw, or why there is none
  Observe,    // statistic, a number
  Forget,     // statistic
  Figure,     // statistic, which -> its value
  // These are the instructions of the same names, on the waits of run/pending.h.
  Listen,  // kind, member, the message's type or -1; the element, the wait to join and whether it repeats are pushed ->
           // wait
  Request,           // as Send
  Await,             // wait -> whether it is settled
  Settled,           // -> a wait of this body that is newly settled, or 0
  Retest,            // whether the condition holds
  End,               // wait -> the type of its message, whose port's element and fields are there to take; or -1
  Cancel,            // wait
  Unlock,            // lock -> whether it was held
  Convert,           // type; what was pushed is there to take, as that type holds it
  ConvertArguments,  // function; likewise
  Call,              // function, whether its call is not awaited -> a CallOutcome
  ResumeCall,        // body, likewise -> a CallOutcome
  // These end the task's turn.
  Wait,    // nanoseconds
  Spend,   // nanoseconds
  Goto,    // state, whether the task ends with it
  Finish,  // after its result is pushed
  Fail,    // -, -, text; after a stack trace is pushed
};

static_assert(static_cast<int>(ScriptAsk::Work) == 14, "web/src/script/host.ts has this number");

// After Returned, the result is there to take; after the others, the suspended body or -1, the delay or the state, and
// the wait or 0.
enum class CallOutcome : std::uint8_t { Returned, Waits, Goes, Spends };

// A function of JavaScript's `Math` that the engine computes. It takes one number or two.
struct ScriptMaths {
  std::string_view name;
  double (*ofOne)(double) = nullptr;
  double (*ofTwo)(double, double) = nullptr;
};

// clang-format off
inline constexpr auto kScriptMaths = std::to_array<ScriptMaths>({
    {"sin", maths::sin}, {"cos", maths::cos}, {"tan", maths::tan},
    {"asin", maths::asin}, {"acos", maths::acos}, {"atan", maths::atan},
    {"sinh", maths::sinh}, {"cosh", maths::cosh}, {"tanh", maths::tanh},
    {"asinh", maths::asinh}, {"acosh", maths::acosh}, {"atanh", maths::atanh},
    {"exp", maths::exp}, {"expm1", maths::expm1}, {"cbrt", maths::cbrt},
    {"log", maths::log}, {"log1p", maths::log1p}, {"log2", maths::log2}, {"log10", maths::log10},
    {"atan2", nullptr, maths::atan2}, {"pow", nullptr, maths::pow}, {"hypot", nullptr, maths::hypot},
});
// clang-format on

}  // namespace arche
