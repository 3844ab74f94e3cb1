// The few parts of WebAssembly's binary format that a routine needs.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "engine/base/basics.h"

namespace arche::codegen::wasm {

enum ValueType : std::uint8_t { kV128 = 0x7B, kF64 = 0x7C, kI64 = 0x7E, kI32 = 0x7F, kNoResult = 0x40 };

// clang-format off
enum Code : std::uint8_t {
  kUnreachable = 0x00, kBlock = 0x02, kLoop = 0x03, kIf = 0x04, kEnd = 0x0B, kBr = 0x0C,
  kReturn = 0x0F, kCallIndirect = 0x11, kSelect = 0x1B, kLocalGet = 0x20, kLocalSet = 0x21,
  kI32Load = 0x28, kI64Load = 0x29, kF64Load = 0x2B, kI64Store = 0x37, kF64Store = 0x39,
  kI32Const = 0x41, kI64Const = 0x42, kF64Const = 0x44,
  kI32Eqz = 0x45, kI32Ne = 0x47, kI64Eq = 0x51, kI64LtS = 0x53, kI64LtU = 0x54, kF64Eq = 0x61, kF64Lt = 0x63, kF64Gt = 0x64,
  kF64Le = 0x65, kI32Add = 0x6A, kI32Shl = 0x74,
  kI64Add = 0x7C, kI64Sub = 0x7D, kI64Mul = 0x7E, kI64DivS = 0x7F, kI64DivU = 0x80, kI64RemS = 0x81, kI64RemU = 0x82,
  kI64And = 0x83, kI64Or = 0x84, kI64Xor = 0x85, kI64Shl = 0x86, kI64ShrS = 0x87, kI64ShrU = 0x88,
  kF64Abs = 0x99, kF64Neg = 0x9A, kF64Ceil = 0x9B, kF64Floor = 0x9C, kF64Trunc = 0x9D, kF64Nearest = 0x9E, kF64Sqrt = 0x9F,
  kF64Add = 0xA0, kF64Sub = 0xA1, kF64Mul = 0xA2, kF64Div = 0xA3,
  kI32WrapI64 = 0xA7, kI64ExtendI32U = 0xAD, kI64TruncF64S = 0xB0, kF32DemoteF64 = 0xB6, kF64ConvertI64S = 0xB9,
  kF64PromoteF32 = 0xBB, kI64ReinterpretF64 = 0xBD, kF64ReinterpretI64 = 0xBF,
  kI64Extend8S = 0xC2, kI64Extend16S = 0xC3, kI64Extend32S = 0xC4,
  kVectorPrefix = 0xFD,
};

// These follow the prefix.
enum VectorCode : std::uint8_t {
  kV128Load = 0, kV128Load64Splat = 10, kV128Store = 11, kF64x2Neg = 237, kF64x2Add = 240, kF64x2Sub = 241, kF64x2Mul = 242,
};
// clang-format on

struct Bytes {
  void put(std::initializer_list<std::uint8_t> more) { all.insert(all.end(), more); }
  void put(const Bytes& more) { all.insert(all.end(), more.all.begin(), more.all.end()); }

  // LEB128, with a sign or without.
  void putSigned(Slot number) {
    for (; number < -64 || number > 63; number >>= 7U) all.push_back(static_cast<std::uint8_t>(number | 0x80));
    all.push_back(static_cast<std::uint8_t>(number & 0x7F));
  }
  void putUnsigned(Index number) {
    for (; number > 127; number >>= 7U) all.push_back(static_cast<std::uint8_t>(number | 0x80U));
    all.push_back(static_cast<std::uint8_t>(number));
  }
  void put(Code code, Index number) {
    all.push_back(code);
    putUnsigned(number);
  }
  void putSized(const Bytes& content) {
    putUnsigned(sizeOf(content.all));
    put(content);
  }

  std::vector<std::uint8_t> all;
};

}  // namespace arche::codegen::wasm
