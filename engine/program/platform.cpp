// The length of a frame on each kind of bus.
#include "engine/program/platform.h"

#include <algorithm>
#include <bit>

#include "engine/base/limits.h"
#include "engine/program/sequences.h"

namespace arche {
namespace {

std::int64_t bitsOf(BusKind kind, bool isExtended, std::int64_t bytes) {
  switch (kind) {
    case BusKind::Can:
      // With the most stuff bits that any payload can need, and the gap before the next frame.
      return (isExtended ? 80 : 55) + 10 * bytes;
    case BusKind::Uart:
      return 10 * bytes;
    case BusKind::Spi:
      return 8 * bytes;
    case BusKind::I2c:
      // A start, the address with its acknowledgement, and a stop.
      return 11 + 9 * bytes;
    default:
      // A short payload is padded. The preamble, the header, the checksum and the gap take 38 bytes.
      return 8 * (38 + std::max<std::int64_t>(bytes, 46));
  }
}

}  // namespace

Index findFrame(const Bus& bus, Index message) {
  const auto found = std::ranges::lower_bound(bus.frames, message, {}, &FrameFormat::message);
  return found == bus.frames.end() || found->message != message ? kNone
                                                                : static_cast<Index>(found - bus.frames.begin());
}

Time frameTime(const Bus& bus, const FrameFormat& format, std::int64_t bytes) {
  const std::int64_t bits = bitsOf(bus.kind, format.isExtended, std::min(bytes, limits::kFrameBytes));
  return (bits * kSecond + bus.bitrate - 1) / bus.bitrate;
}

std::int64_t packedSize(const Program& program, Index typeIndex, const Slot* value) {
  const Type& type = program.types[typeIndex];
  if (type.kind == TypeKind::Bool) return 1;
  if (type.kind == TypeKind::String) return 0;
  if (type.kind == TypeKind::Enum) {
    std::uint64_t bits = std::max<Index>(sizeOf(type.values), 2) - 1;
    for (const Slot number : type.numbers)
      bits |= static_cast<std::uint64_t>(number < 0 ? ~number : number) << (number < 0 ? 1U : 0U);
    return (std::bit_width(bits) + 7) / 8;
  }
  if (type.isScalar()) return type.bits / 8;
  if (type.isSequence() && value == nullptr) return type.length * packedSize(program, type.element);
  std::int64_t bytes = 0;
  forEachInner(program, type, value, [&](Index inner, Index offset) {
    bytes += packedSize(program, inner, value == nullptr ? nullptr : value + offset);
  });
  return bytes;
}

}  // namespace arche
