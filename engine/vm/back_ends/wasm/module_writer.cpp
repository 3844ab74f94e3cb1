// Writes a graph as a WebAssembly module with one function. Values are locals, and the browser finds their registers.
#include <algorithm>
#include <array>

#include "engine/vm/back_ends/wasm/encoding.h"
#include "engine/vm/back_ends/wasm/locals.h"
#include "engine/vm/codegen/back_end.h"

namespace arche::codegen {
namespace wasm {
namespace {

// The module's types, in order.
enum FunctionType : std::uint8_t { kOfRoutine, kOfBits };

class FunctionWriter {
 public:
  explicit FunctionWriter(const Graph& graph) : graph_(graph), locals_(assignLocals(graph)) {}

  Bytes write() {
    out_.putUnsigned(sizeOf(locals_.kinds) - Graph::kArguments);
    for (const Kind kind : std::span(locals_.kinds).subspan(Graph::kArguments))
      out_.put({1, kind == Kind::Address ? kI32 : kind == Kind::Integer ? kI64 : kind == Kind::Float ? kF64 : kV128});
    writeNodes(Graph::kArguments, sizeOf(graph_.nodes) - 1);
    out_.put({kUnreachable, kEnd});
    return std::move(out_);
  }

 private:
  // The whole function, or the inside of a loop. Each label in it is the end of a block that opens at its start.
  void writeNodes(NodeId first, NodeId last) {
    std::vector<Index> labels;
    for (NodeId id = first; id <= last; ++id) {
      const Node& node = graph_.nodes[id];
      if (node.operation != Operation::Label) continue;
      labels.push_back(static_cast<Index>(node.number));
      if (graph_.labelOf(node).loopEnd != kNone) id = graph_.labelOf(node).loopEnd;
    }
    for (std::size_t i = labels.size(); i-- > 0;) open(kBlock, labels[i]);

    for (NodeId id = first; id <= last; ++id) {
      const Node& node = graph_.nodes[id];
      if (!node.isNeeded || node.operation <= Operation::Phi) continue;
      if (node.operation != Operation::Label) {
        node.operation == Operation::Jump ? writeJump(node) : writeOperation(id);
        continue;
      }
      close();
      const NodeId loopEnd = graph_.labelOf(node).loopEnd;
      if (loopEnd == kNone) continue;
      open(kLoop, static_cast<Index>(node.number));
      writeNodes(id + 1, loopEnd);
      close();
      id = loopEnd;
    }
  }

  void open(Code code, Index label) {
    out_.put({code, kNoResult});
    opened_.push_back(label);
  }
  void close() {
    out_.put({kEnd});
    opened_.pop_back();
  }

  void writeJump(const Node& node) {
    const Edge& edge = graph_.edgeOf(node);
    const bool isConditional = node.test.relation != Relation::Always;
    if (isConditional) {
      writeTest(node.test);
      open(kIf, kNone);
    }
    for (const Edge::Store& stored : edge.stores) store(stored.address, kNone, stored.offset, stored.value);
    if (edge.label == kNone) {
      get(edge.values[0], Kind::Integer);
      out_.put({kReturn});
    } else {
      // All the values are read before any phi is written.
      std::vector<Index> phis;
      for (Index i = 0; i < edge.values.size(); ++i) {
        const NodeId phi = graph_.labels[edge.label].phis[i];
        if (!graph_.nodes[phi].isNeeded) continue;
        get(edge.values[i], graph_.nodes[phi].kind);
        phis.push_back(locals_.ofNodes[phi]);
      }
      for (std::size_t i = phis.size(); i-- > 0;) out_.put(kLocalSet, phis[i]);
      out_.put(kBr, static_cast<Index>(std::find(opened_.rbegin(), opened_.rend(), edge.label) - opened_.rbegin()));
    }
    if (isConditional) close();
  }

  void putInteger(Slot number) {
    out_.put({kI64Const});
    out_.putSigned(number);
  }

  void get(NodeId id, Kind as) {
    const Node& node = graph_.nodes[id];
    if (!graph_.isConstant(id)) {
      out_.put(kLocalGet, locals_.ofNodes[id]);
      return convert(node.kind, as);
    }
    if (as == Kind::Integer) return putInteger(node.number);
    out_.put({as == Kind::Address ? kI32Const : kF64Const});
    if (as == Kind::Address) return out_.putSigned(static_cast<std::int32_t>(node.number));
    for (unsigned shift = 0; shift < 64; shift += 8) out_.put({static_cast<std::uint8_t>(node.number >> shift)});
  }

  void convert(Kind from, Kind to) {
    if (from == to) return;
    if (from != Kind::Integer) out_.put({from == Kind::Address ? kI64ExtendI32U : kI64ReinterpretF64});
    if (to != Kind::Integer) out_.put({to == Kind::Address ? kI32WrapI64 : kF64ReinterpretI64});
  }

  void writeTest(const Test& test) {
    if (test.relation == Relation::MultiplyOverflows) {
      writeProductOverflows(test.a, test.b);
    } else if (test.relation == Relation::AddOverflows || test.relation == Relation::SubtractOverflows) {
      // A sum falls below its first term just when the second is negative, and a difference when that is positive.
      const bool adds = test.relation == Relation::AddOverflows;
      get(test.a, Kind::Integer);
      get(test.b, Kind::Integer);
      out_.put({adds ? kI64Add : kI64Sub});
      get(test.a, Kind::Integer);
      out_.put({kI64LtS});
      adds ? get(test.b, Kind::Integer) : putInteger(0);
      adds ? putInteger(0) : get(test.b, Kind::Integer);
      out_.put({kI64LtS, kI32Ne});
    } else {
      for (const NodeId side : {test.a, test.b}) get(side, test.isOfFloats() ? Kind::Float : Kind::Integer);
      constexpr std::array kOfIntegers{kI64Eq, kI64LtS, kI64LtU};
      constexpr std::array kOfFloats{kF64Eq, kF64Lt, kF64Le};
      out_.put({test.isOfFloats() ? kOfFloats[stepsFrom(Relation::FloatEqual, test.relation)]
                                  : kOfIntegers[stepsFrom(Relation::Equal, test.relation)]});
    }
    if (test.isNegated) out_.put({kI32Eqz});
  }

  // If it has wrapped, the product is further from the floats' than any rounding could take it.
  void writeProductOverflows(NodeId a, NodeId b) {
    for (const NodeId factor : {a, b}) get(factor, Kind::Integer);
    out_.put({kI64Mul, kF64ConvertI64S});
    for (const NodeId factor : {a, b}) {
      get(factor, Kind::Integer);
      out_.put({kF64ConvertI64S});
    }
    out_.put({kF64Mul, kF64Sub, kF64Abs});
    putInteger(floatSlot(0x1p62));
    out_.put({kF64ReinterpretI64, kF64Gt});
  }

  template <typename Enum>
  static std::size_t stepsFrom(Enum first, Enum value) {
    return static_cast<std::size_t>(value) - static_cast<std::size_t>(first);
  }

  void putAddress(NodeId base, NodeId index) {
    get(base, Kind::Address);
    if (index == kNone) return;
    get(index, Kind::Address);
    out_.put({kI32Const, 3, kI32Shl, kI32Add});
  }
  // Each says that its address is a multiple of 4.
  void putAccess(Code code, Slot offset) {
    out_.put({code, 2});
    out_.putUnsigned(static_cast<Index>(offset));
  }
  void putAccess(VectorCode code, Slot offset) {
    out_.put({kVectorPrefix});
    putAccess(static_cast<Code>(code), offset);
  }

  void store(NodeId base, NodeId index, Slot offset, NodeId value) {
    const Kind kind = graph_.nodes[value].kind >= Kind::Float ? graph_.nodes[value].kind : Kind::Integer;
    putAddress(base, index);
    get(value, kind);
    kind == Kind::Vector ? putAccess(kV128Store, offset)
                         : putAccess(kind == Kind::Float ? kF64Store : kI64Store, offset);
  }

  void writeOperation(NodeId id) {
    const Node& node = graph_.nodes[id];
    const auto [a, b, c, d] = node.inputs;
    switch (node.operation) {
      case Operation::Store:
        return store(a, b, node.number, c);
      case Operation::Load:
      case Operation::Splat:
        putAddress(a, b);
        if (node.kind == Kind::Vector) {
          putAccess(node.operation == Operation::Load ? kV128Load : kV128Load64Splat, node.number);
        } else {
          putAccess(node.kind == Kind::Address ? kI32Load
                    : node.kind == Kind::Float ? kF64Load
                                               : kI64Load,
                    node.number);
        }
        break;
      case Operation::Call:
      case Operation::CallOfBits: {
        const bool isOfBits = node.operation == Operation::CallOfBits;
        for (const NodeId argument : {b, c}) get(argument, isOfBits ? Kind::Integer : Kind::Address);
        get(d, Kind::Integer);
        get(a, Kind::Address);
        out_.put({kCallIndirect, isOfBits ? kOfBits : kOfRoutine, 0});
        convert(Kind::Integer, node.kind);
        break;
      }
      case Operation::Compare:
        writeTest(node.test);
        out_.put({kI64ExtendI32U});
        break;
      case Operation::Select:
        for (const NodeId choice : {a, b}) get(choice, node.kind);
        writeTest(node.test);
        out_.put({kSelect});
        break;
      default:
        writeArithmetic(node);
    }
    out_.put(kLocalSet, locals_.ofNodes[id]);
  }

  void writeArithmetic(const Node& node) {
    const auto [a, b, c, d] = node.inputs;
    const Operation operation = node.operation;
    const Kind kind = kindOfInput(node, 0);
    get(a, kind);
    if (operation == Operation::SignExtend) {
      const Slot bits = graph_.nodes[b].number;
      return out_.put({bits == 8 ? kI64Extend8S : bits == 16 ? kI64Extend16S : kI64Extend32S});
    }
    if (b != kNone) get(b, kind);
    if (kind == Kind::Vector) {
      constexpr std::array kCodes{kF64x2Add, kF64x2Sub, kF64x2Mul, kF64x2Neg};
      return out_.put(kVectorPrefix, kCodes[stepsFrom(Operation::AddFloat, operation)]);
    }
    const bool chooses = operation == Operation::Lesser || operation == Operation::Greater;
    if (chooses) get(a, kind);
    if (chooses) get(b, kind);
    // In the order of Operation.
    constexpr std::array kCodes{kI64Add,  kI64Sub,      kI64Mul,         kI64DivS,      kI64RemS,    kI64DivU,
                                kI64RemU, kI64And,      kI64Or,          kI64Xor,       kI64Shl,     kI64ShrS,
                                kI64ShrU, kUnreachable, kF64ConvertI64S, kI64TruncF64S, kF64Add,     kF64Sub,
                                kF64Mul,  kF64Neg,      kF64Div,         kF64Lt,        kF64Gt,      kF64Abs,
                                kF64Sqrt, kF64Floor,    kF64Ceil,        kF64Trunc,     kF64Nearest, kF32DemoteF64};
    out_.put({kCodes[stepsFrom(Operation::Add, operation)]});
    if (chooses) out_.put({kSelect});
    if (operation == Operation::Narrow) out_.put({kF64PromoteF32});
  }

  const Graph& graph_;
  Locals locals_;
  Bytes out_;
  std::vector<Index> opened_;  // the label of each block, loop and `if` around the present point
};

}  // namespace
}  // namespace wasm

std::vector<std::uint8_t> assemble(const Graph& graph) {
  using namespace wasm;
  Bytes bytes;
  bytes.put({0, 'a', 's', 'm', 1, 0, 0, 0});
  const auto section = [&bytes](std::uint8_t number, const Bytes& content) {
    bytes.put({number});
    bytes.putSized(content);
  };
  // The types; the engine's memory and table as e.m and e.t; one function, which is exported as r; and its code.
  section(1, {{2, 0x60, 3, kI32, kI32, kI64, 1, kI64, 0x60, 3, kI64, kI64, kI64, 1, kI64}});
  section(2, {{2, 1, 'e', 1, 'm', 2, 0, 0, 1, 'e', 1, 't', 1, 0x70, 0, 0}});
  section(3, {{1, kOfRoutine}});
  section(7, {{1, 1, 'r', 0, 0}});
  Bytes code{{1}};
  code.putSized(FunctionWriter(graph).write());
  section(10, code);
  return std::move(bytes.all);
}

}  // namespace arche::codegen
