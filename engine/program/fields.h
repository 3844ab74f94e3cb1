// Lists the fields of every struct in a Program, so that code which treats all tables alike, such as the stored form
// and the fuzzer, can walk them without naming any.
#pragma once

#include <concepts>
#include <tuple>
#include <type_traits>
#include <vector>

#include "engine/program/program.h"
#include "engine/program/test_case.h"

namespace arche {

// The structured binding stops the build when a struct gains a field that is not listed here.
#define ARCHE_FIELDS(Struct, ...)                         \
  template <typename T>                                   \
    requires std::same_as<std::remove_const_t<T>, Struct> \
  auto fieldsOf(T& row) {                                 \
    auto& [__VA_ARGS__] = row;                            \
    return std::tie(__VA_ARGS__);                         \
  }

ARCHE_FIELDS(Range, low, high)
ARCHE_FIELDS(Field, name, type, offset, range, resolution, unit)
ARCHE_FIELDS(Type, kind, name, size, bits, element, length, fields, values, numbers)
ARCHE_FIELDS(Instruction, op, n, a, b, c)
ARCHE_FIELDS(State, kind, parent, end, initial, onEnter, onExit, entryCount, remembered, startsTriggers, isFinal,
             transitions, histories, name, title, place)
ARCHE_FIELDS(Transition, trigger, message, source, target, domain, guard, action, delayFunction, delay, latch,
             unsimulated, readsNetwork, defers, place, triggerText, guardText)
// A machine's tables are left out, and made again on loading.
template <typename T>
  requires std::same_as<std::remove_const_t<T>, Machine>
auto fieldsOf(T& row) {
  auto& [states, transitions, hasRegions, sets, firings, approach, tables] = row;
  return std::tie(states, transitions, hasRegions, sets, firings, approach);
}
ARCHE_FIELDS(Place, file, line, column)
ARCHE_FIELDS(Message, name, type, size)
ARCHE_FIELDS(Function, entry, end, frameSize, resultSize, argumentSize, name, answersAtOnce)
ARCHE_FIELDS(Format, pieces, types, size, specs)
ARCHE_FIELDS(Table, name, method, x, y, values)
ARCHE_FIELDS(Signature, function, component, result, parameters)
ARCHE_FIELDS(Scripts, source, linePlaces, signatures, networkInputs)
ARCHE_FIELDS(Variable, name, kind, type, offset, isPersistent)
ARCHE_FIELDS(DeviceNumber, name, type, inPayload, inPort, range, resolution)
ARCHE_FIELDS(PortMessage, message, size, record, onReceive, handler, numbers)
ARCHE_FIELDS(PortDefinition, name, isInput, isArray, takesAny, length, firstPort, firstOutlet, data, stride, stream,
             sends, receives)
ARCHE_FIELDS(Statistic, name, sampler, isOfDurations)
ARCHE_FIELDS(Awaitable, kind, member, message, text)
ARCHE_FIELDS(Component, name, title, symbol, kind, size, main, stream, hasBehaviour, place, variables, ports,
             statistics, locks, awaits, awaitsNetwork, machine)
ARCHE_FIELDS(Part, component, data, firstPort, parent, path, title)
ARCHE_FIELDS(Port, part, definition, element, data, firstRoute, routeCount, period, onlyForwards, priority, path)
ARCHE_FIELDS(Delegation, part, name, target)
ARCHE_FIELDS(Link, from, to, latency, jitter, loss, duplicate, stream, lastExits, transit)
ARCHE_FIELDS(Route, from, to, latency, firstHop, hopCount)
ARCHE_FIELDS(ExecutionTime, least, most, stream)
ARCHE_FIELDS(Thread, name, period, part, function, place, offset, deadline, priority, cpu, core, wcet)
ARCHE_FIELDS(Cpu, name, owner, policy, cores, slice, switchTime)
ARCHE_FIELDS(FunctionWcet, function, time)
ARCHE_FIELDS(TimedPart, part, cpu, wcets)
ARCHE_FIELDS(FrameFormat, message, id, isExtended, bytes, hasStrings, hasLists)
ARCHE_FIELDS(Bus, name, kind, bitrate, frames, place)
ARCHE_FIELDS(Channel, name, bus)
ARCHE_FIELDS(Carriage, forward, back)
ARCHE_FIELDS(Memory, name, size, used)
ARCHE_FIELDS(PlannedFault, name, kind, targets, value, drawsOne, at, meanGap, length, stream)
ARCHE_FIELDS(Platform, isOn, exists, cpus, timedParts, buses, channels, carriages, memories, faults, statusNames)
ARCHE_FIELDS(FmuPart, part, step, tolerance, assumedOutputs)
ARCHE_FIELDS(Stream, slot, key)
ARCHE_FIELDS(Unsimulated, place, text, isCode, isOfPlatform)
ARCHE_FIELDS(Term, at, factor)
ARCHE_FIELDS(Step, formula, result, a, b, c, detail)
ARCHE_FIELDS(EquationSystem, unknowns, residuals, residualCode, jacobianCode, columnCount, rowStarts, columns, entries,
             rowOrder, exponents, isLinear, parts, drifts, driftCode)
ARCHE_FIELDS(NetworkInput, part, slot, type, at)
ARCHE_FIELDS(Delay, part, argument, length, at)
ARCHE_FIELDS(Condition, kind, at, argument, axis, column, moves, readsStates, readsLoop, isInLoop, part, place)
ARCHE_FIELDS(Dependent, at, group)
ARCHE_FIELDS(Tie, dependents, value, rate, gaps)
ARCHE_FIELDS(NetworkOutput, at, slot, part)
ARCHE_FIELDS(CheckedValue, at, part, name)
ARCHE_FIELDS(Island, variesInTime, mayHaveBumps, hasJumps, statesMayJump, guardsReadLoops, startsSingular, stateCount,
             timeAt, steppedCount, start, terms, heldCode, rateCode, checkCode, outputCode, loops, whole, sliding,
             constraints, constraintWeights, inputs, delays, conditions, phases, ties, dependents, stateGroups, outputs,
             checked, watchers)
ARCHE_FIELDS(Total::Share, island, at, factor)
ARCHE_FIELDS(Total, slot, part, shares)
ARCHE_FIELDS(Source, name, slot, part)
ARCHE_FIELDS(Connection, fromPart, fromPort, toPart, toPort, isSignal)
ARCHE_FIELDS(Network, exists, step, tolerance, longestStep, lookPeriod, place, islands, totals, sources, watchers,
             stateNames, connections)
// What `PlanExpression::resolve` fills in is left out.
template <typename T>
  requires std::same_as<std::remove_const_t<T>, Observed>
auto fieldsOf(T& row) {
  auto& [kind, name, part, states, counts, type, inFrame, probe] = row;
  return std::tie(kind, name, part, states, counts, type, inFrame);
}
template <typename T>
  requires std::same_as<std::remove_const_t<T>, PlanExpression>
auto fieldsOf(T& row) {
  auto& [function, type, reads, onlyPart, spansParts, readsClock, dependencies, changer] = row;
  return std::tie(function, type, reads, onlyPart, spansParts, readsClock);
}
ARCHE_FIELDS(Invariant, name, place, condition)
ARCHE_FIELDS(Program, system, title, seed, duration, compilation, files, places, types, messages, strings, constants,
             formats, awaitables, tables, code, codePlaces, functions, largestFrame, components, scripts, parts, ports,
             delegations, links, routes, hops, threads, streams, data, network, platform, fmus, invariants, unsimulated,
             listedUnsimulated)

// A page's test cases travel in the same form. Their Programs and their inputs go apart.
ARCHE_FIELDS(DataChange, slot, value)
ARCHE_FIELDS(ParamUses, fixed, copiedFrom, copiedTo)
ARCHE_FIELDS(Check, text, place, kind, from, to, name, conditionText, condition)
ARCHE_FIELDS(Reaction, action, order, delay, condition)
ARCHE_FIELDS(Moment, time, kind, subject, order)
template <typename T>
  requires std::same_as<std::remove_const_t<T>, Action>
auto fieldsOf(T& row) {
  auto& [text, place, choice, value, inputs] = row;
  return std::tie(text, place, choice, value);
}
template <typename T>
  requires std::same_as<std::remove_const_t<T>, TestCase>
auto fieldsOf(T& row) {
  return std::tie(row.plan, row.id, row.title, row.length, row.allowsUnsimulated, row.allowsMisses, row.namesSet,
                  row.startChanges, row.paramUses, row.problem, row.actions, row.checks, row.reactions, row.moments);
}

#undef ARCHE_FIELDS

template <typename T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

// Any number, flag or enum as an integer, and back. A float goes as its bits.
template <typename T>
std::int64_t integerOf(T value) {
  if constexpr (std::same_as<T, double>) {
    return floatSlot(value);
  } else if constexpr (std::same_as<T, Index>) {
    return static_cast<std::int32_t>(value);  // kNone is -1
  } else {
    return static_cast<std::int64_t>(value);
  }
}

template <typename T>
T fromInteger(std::int64_t number) {
  if constexpr (std::same_as<T, double>) {
    return asFloat(number);
  } else {
    return static_cast<T>(number);
  }
}

}  // namespace arche
