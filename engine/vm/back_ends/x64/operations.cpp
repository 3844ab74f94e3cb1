// The instructions for each operation. A result may have the register of one of its own inputs.
#include <bit>

#include "engine/vm/back_ends/x64/assembler.h"

namespace arche::codegen::x64 {

void Assembler::writeOperation(NodeId id) {
  const Node& node = graph_.nodes[id];
  if (node.operation == Operation::Store)
    return store(addressOf(node.inputs[0], node.inputs[1], node.number), node.inputs[2]);
  if (node.operation == Operation::Select) return writeSelect(id);
  node.kind >= Kind::Float ? writeFloat(id) : writeInteger(id);
}

Assembler::Flags Assembler::writeTest(const Test& test) {
  Flags flags = Flags::O;
  if (test.relation == Relation::FloatEqual) {
    const Xbyak::Xmm left = inVector(test.a, kSpareVector);
    withFloat(test.b, kOtherSpareVector, false, [&](const Xbyak::Operand& right) { vcmpeqsd(xmm15, left, right); });
    vmovq(rax, xmm15);
    this->test(eax, eax);
    flags = Flags::Ne;
  } else if (test.isOfFloats()) {
    // This way round, a NaN is "below".
    const Xbyak::Xmm right = inVector(test.b, kSpareVector);
    withFloat(test.a, kOtherSpareVector, false, [&](const Xbyak::Operand& left) { vucomisd(right, left); });
    flags = test.relation == Relation::FloatLess ? Flags::A : Flags::Ae;
  } else if (test.relation > Relation::Below) {
    writeTwoAddress({test.operation(), Kind::Integer, {test.a, test.b, kNone, kNone}}, rax);
  } else {
    const bool swaps = graph_.isConstant(test.a);
    const Xbyak::Reg64 left = inRegister(swaps ? test.b : test.a, kRax);
    const NodeId right = swaps ? test.a : test.b;
    if (const std::optional<std::int32_t> immediate = immediateOf(right)) {
      cmp(left, static_cast<std::uint32_t>(*immediate));
    } else {
      withInteger(right, kRdx, [&](const Xbyak::Operand& operand) { cmp(left, operand); });
    }
    flags = test.relation == Relation::Equal  ? Flags::E
            : test.relation == Relation::Less ? (swaps ? Flags::G : Flags::L)
                                              : (swaps ? Flags::A : Flags::B);
  }
  return test.isNegated ? opposite(flags) : flags;
}

void Assembler::writeSelect(NodeId id) {
  const Node& node = graph_.nodes[id];
  // What is in the result's place already must be what stays there.
  const bool swaps = placeOf(node.inputs[0]) == placeOf(id);
  const Flags flags = writeTest(swaps ? !node.test : node.test);
  const NodeId ifSo = node.inputs[swaps ? 1 : 0];
  move(placeOf(id), placeOf(node.inputs[swaps ? 0 : 1]));
  if (placeOf(id).in != Place::In::General) {
    Xbyak::Label done;
    jumpIf(opposite(flags), done);
    move(placeOf(id), placeOf(ifSo));
    return L(done);
  }
  const Xbyak::Reg64 result = inRegister(id, kRax);
  withInteger(ifSo, kRdx, [&](const Xbyak::Operand& other) {
    using Cmov = void (CodeGenerator::*)(const Xbyak::Reg&, const Xbyak::Operand&);
    static constexpr std::array<Cmov, 12> kMoves{&Assembler::cmove,  &Assembler::cmovne, &Assembler::cmovl,
                                                 &Assembler::cmovge, &Assembler::cmovg,  &Assembler::cmovle,
                                                 &Assembler::cmovb,  &Assembler::cmovae, &Assembler::cmova,
                                                 &Assembler::cmovbe, &Assembler::cmovo,  &Assembler::cmovno};
    (this->*kMoves[static_cast<std::size_t>(flags)])(result, other);
  });
}

void Assembler::writeInteger(NodeId id) {
  const Node& node = graph_.nodes[id];
  const auto [a, b, c, d] = node.inputs;
  const Place& place = placeOf(id);
  Xbyak::Reg64 result(place.in == Place::In::General ? static_cast<int>(place.number) : int{kRax});
  switch (node.operation) {
    case Operation::Load:
      mov(result, qword[addressOf(a, b, node.number)]);
      break;
    case Operation::Compare: {
      using Set = void (CodeGenerator::*)(const Xbyak::Operand&);
      static constexpr std::array<Set, 12> kSets{&Assembler::sete,  &Assembler::setne, &Assembler::setl,
                                                 &Assembler::setge, &Assembler::setg,  &Assembler::setle,
                                                 &Assembler::setb,  &Assembler::setae, &Assembler::seta,
                                                 &Assembler::setbe, &Assembler::seto,  &Assembler::setno};
      const Flags flags = writeTest(node.test);
      (this->*kSets[static_cast<std::size_t>(flags)])(al);
      movzx(result.cvt32(), al);
      break;
    }
    case Operation::Divide:
    case Operation::Remainder:
    case Operation::DivideUnsigned:
    case Operation::RemainderUnsigned:
      result = Xbyak::Reg64(writeDivision(node));
      break;
    case Operation::ShiftLeft:
    case Operation::ShiftRight:
    case Operation::ShiftRightUnsigned:
      writeShift(node, result);
      break;
    case Operation::SignExtend: {
      const Xbyak::Reg64 whole = inRegister(a, kRax);
      const Slot bits = graph_.nodes[b].number;
      bits == 32 ? movsxd(result, whole.cvt32()) : movsx(result, whole.changeBit(static_cast<int>(bits)));
      break;
    }
    case Operation::ToInteger:
      vcvttsd2si(result, inVector(a, kSpareVector));
      break;
    default:
      if (node.operation == Operation::And && placeOf(b) == Place{Place::In::Code, 0xFFFF'FFFF}) {
        mov(result.cvt32(), inRegister(a, kRax).cvt32());
      } else if (placeOf(b) != place || placeOf(a) == place) {
        writeTwoAddress(node, result);
      } else if (node.operation != Operation::Subtract) {
        writeTwoAddress({node.operation, node.kind, {b, a, kNone, kNone}}, result);
      } else {
        result = rax;
        writeTwoAddress(node, result);
      }
  }
  move(place, {Place::In::General, result.getIdx()});
}

// `result` is not where the second input alone is.
void Assembler::writeTwoAddress(const Node& node, const Xbyak::Reg64& result) {
  const auto apply = [&](const auto& right) {
    // clang-format off
    switch (node.operation) {
      case Operation::Add: return add(result, right);
      case Operation::Subtract: return sub(result, right);
      case Operation::And: return and_(result, right);
      case Operation::Or: return or_(result, right);
      default: return xor_(result, right);
    }
    // clang-format on
  };
  const bool multiplies = node.operation == Operation::Multiply;
  const std::optional<std::int32_t> immediate = immediateOf(node.inputs[1]);
  if (multiplies && immediate) return imul(result, inRegister(node.inputs[0], kRdx), *immediate);
  move({Place::In::General, result.getIdx()}, placeOf(node.inputs[0]));
  if (immediate) return apply(static_cast<std::uint32_t>(*immediate));
  withInteger(node.inputs[1], kRdx,
              [&](const Xbyak::Operand& right) { multiplies ? imul(result, right) : apply(right); });
}

void Assembler::writeShift(const Node& node, const Xbyak::Reg64& result) {
  const bool isLeft = node.operation == Operation::ShiftLeft;
  const bool isSigned = node.operation == Operation::ShiftRight;
  if (const std::optional<std::int32_t> count = immediateOf(node.inputs[1])) {
    move({Place::In::General, result.getIdx()}, placeOf(node.inputs[0]));
    return isLeft ? shl(result, *count) : isSigned ? sar(result, *count) : shr(result, *count);
  }
  const Xbyak::Reg64 value = inRegister(node.inputs[0], kRax);
  const Xbyak::Reg64 count = inRegister(node.inputs[1], kRdx);
  isLeft ? shlx(result, value, count) : isSigned ? sarx(result, value, count) : shrx(result, value, count);
}

// Gives the register that has the result.
General Assembler::writeDivision(const Node& node) {
  // Both spares are needed, so an operand in a vector register goes just below the stack, which signals leave alone.
  const auto withOperand = [this](NodeId id, const OperandUser& use) {
    if (placeOf(id).in != Place::In::Vector) return withInteger(id, kRax, use);
    vmovsd(qword[rsp - sizeof(Slot)], inVector(id, kSpareVector));
    use(qword[rsp - sizeof(Slot)]);
  };
  const bool isQuotient = node.operation == Operation::Divide || node.operation == Operation::DivideUnsigned;
  const Place& divisor = placeOf(node.inputs[1]);
  if (isQuotient && divisor.in == Place::In::Code && divisor.number > 1) {
    withOperand(node.inputs[0], [&](const Xbyak::Operand& dividend) {
      divideByConstant(node, static_cast<std::uint64_t>(divisor.number), dividend);
    });
    return kRdx;
  }
  const bool isSigned = node.operation == Operation::Divide || node.operation == Operation::Remainder;
  move(inGeneral(kRax), placeOf(node.inputs[0]));
  isSigned ? cqo() : xor_(edx, edx);
  withOperand(node.inputs[1], [&](const Xbyak::Operand& operand) { isSigned ? idiv(operand) : div(operand); });
  return isQuotient ? kRax : kRdx;
}

// By the high half of a product with the divisor's inverse, into rdx (Granlund and Montgomery, 1994). An unsigned
// divisor is no power of two, for that has become a shift.
void Assembler::divideByConstant(const Node& node, std::uint64_t divisor, const Xbyak::Operand& dividend) {
  __extension__ using Double = unsigned __int128;
  const auto bits = static_cast<int>(std::bit_width(divisor - 1));
  const bool isSigned = node.operation == Operation::Divide;
  // Only a dividend that is known not to be negative gives a quotient with a bound.
  const bool mayFillAllBits = !isSigned && node.interval.low < 0;
  mov(rax, static_cast<std::uint64_t>((Double{1} << (bits + (mayFillAllBits ? 64 : 63))) / divisor + 1));
  isSigned ? imul(dividend) : mul(dividend);
  if (isSigned) add(rdx, dividend);
  if (mayFillAllBits) {
    mov(rax, dividend);
    sub(rax, rdx);
    shr(rax, 1);
    add(rdx, rax);
  }
  if (!isSigned) return shr(rdx, bits - 1);
  sar(rdx, bits - 1);
  mov(rax, dividend);
  shr(rax, 63);
  add(rdx, rax);
}

void Assembler::writeFloat(NodeId id) {
  const Node& node = graph_.nodes[id];
  const Place& place = placeOf(id);
  const bool isWide = node.kind == Kind::Vector;
  const int number = place.in == Place::In::Vector ? static_cast<int>(place.number) : kSpareVector;
  const Xbyak::Xmm result(isWide ? Xbyak::Operand::YMM : Xbyak::Operand::XMM, number);
  if (node.operation == Operation::Splat) {
    vbroadcastsd(Xbyak::Ymm(number), qword[addressOf(node.inputs[0], node.inputs[1], node.number)]);
  } else if (node.operation == Operation::Load) {
    const Xbyak::Address address = ptr[addressOf(node.inputs[0], node.inputs[1], node.number)];
    isWide ? vmovupd(result, address) : vmovsd(result, address);
  } else if (node.operation == Operation::ToFloat) {
    const Xbyak::Reg64 whole = inRegister(node.inputs[0], kRax);
    // The conversion keeps half the register, and would wait for whatever wrote that.
    vxorps(result, result, result);
    vcvtsi2sd(result, result, whole);
  } else {
    computeFloat(node, result);
  }
  if (place.in == Place::In::Stack)
    isWide ? vmovupd(inMemory(place, ptr), result) : move(place, {Place::In::Vector, number});
}

void Assembler::computeFloat(const Node& node, const Xbyak::Xmm& result) {
  constexpr Slot kSign = std::numeric_limits<Slot>::min();
  // The ways of rounding, with no signal for a result that is not exact.
  enum Rounding : std::uint8_t { kNearest = 8, kDown, kUp, kTowardZero };
  const bool isWide = node.kind == Kind::Vector;
  const Xbyak::Xmm x = inVector(node.inputs[0], kSpareVector, isWide);
  // clang-format off
  switch (node.operation) {
    case Operation::Negate:
      if (!isWide) return vxorpd(result, x, inMemory({Place::In::Code, kSign}, ptr));
      vbroadcastsd(ymm14, inMemory({Place::In::Code, kSign}, qword));
      return vxorpd(result, x, ymm14);
    case Operation::Abs: return vandpd(result, x, inMemory({Place::In::Code, ~kSign}, ptr));
    case Operation::Sqrt: return vsqrtsd(result, x, x);
    case Operation::Floor: return vroundsd(result, x, x, kDown);
    case Operation::Ceil: return vroundsd(result, x, x, kUp);
    case Operation::Truncate: return vroundsd(result, x, x, kTowardZero);
    case Operation::RoundEven: return vroundsd(result, x, x, kNearest);
    case Operation::Narrow:
      vcvtsd2ss(result, x, x);
      return vcvtss2sd(result, result, result);
    default: break;
  }
  withFloat(node.inputs[1], kOtherSpareVector, isWide, [&](const Xbyak::Operand& y) {
    switch (node.operation) {
      case Operation::AddFloat: return isWide ? vaddpd(result, x, y) : vaddsd(result, x, y);
      case Operation::SubtractFloat: return isWide ? vsubpd(result, x, y) : vsubsd(result, x, y);
      case Operation::MultiplyFloat: return isWide ? vmulpd(result, x, y) : vmulsd(result, x, y);
      case Operation::DivideFloat: return vdivsd(result, x, y);
      case Operation::Lesser: return vminsd(result, x, y);
      default: return vmaxsd(result, x, y);
    }
  });
  // clang-format on
}

}  // namespace arche::codegen::x64
