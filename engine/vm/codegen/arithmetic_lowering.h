// The pure instructions and those of lists as nodes, for bodies and equations alike. vm/arithmetic.h and vm/lists.h say
// what they must give.
#pragma once

#include <functional>

#include "engine/program/opcodes.h"
#include "engine/vm/codegen/graph_builder.h"

namespace arche::codegen {

class ArithmeticLowering {
 public:
  // Each ends the routine if the test holds, and has the interpreter run the instruction. With `Fails`, that is sure to
  // fail. With `IsUnusual`, it may go on.
  enum class Doubt : bool { Fails, IsUnusual };
  using LeaveIf = std::function<void(const Test&, Doubt)>;

  ArithmeticLowering(GraphBuilder& graph, LeaveIf leaveIf) : graph_(graph), leaveIf_(std::move(leaveIf)) {}

  // `b OP c`. kNone, with nothing added, for the few that only the interpreter can tell will fail.
  NodeId lower(Op op, NodeId b, NodeId c);

  // From the slots of a list's header.
  NodeId countOfList(NodeId count, Index capacity);
  NodeId placeInList(NodeId oldest, NodeId index, Index capacity);

 private:
  NodeId ofIntegers(Op op, NodeId b, NodeId c);
  NodeId ofFloats(Op op, NodeId x, NodeId y);
  NodeId ofPython(Op op, NodeId b, NodeId c);
  NodeId divide(Operation division, NodeId b, NodeId c);
  NodeId divideDown(Op op, NodeId b, NodeId c);
  NodeId wrap(Op op, NodeId b, NodeId dropped);
  NodeId toInteger(NodeId x);
  NodeId extreme(Operation which, NodeId x, NodeId y);
  NodeId lesser(Relation order, NodeId a, NodeId b);
  NodeId threeWayUnsigned(NodeId b, NodeId c);
  NodeId byService(Op op, NodeId b, NodeId c);
  Test isNegative(NodeId value) { return graph_.test(Relation::Less, value, 0); }

  GraphBuilder& graph_;
  LeaveIf leaveIf_;
};

}  // namespace arche::codegen
