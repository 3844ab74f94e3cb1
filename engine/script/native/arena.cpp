// Free blocks are kept in lists by size, and merge with free neighbours, so that what one runaway body took is of use
// to any other afterwards.
#include "engine/script/native/arena.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>

namespace arche {
namespace {

constexpr std::uint32_t kHeaderBytes = 8;
constexpr std::uint32_t kSmallest = 16;
constexpr std::uint32_t kExactBelow = 256;
constexpr unsigned kLists = 64;

// One list for each small size, then one for each power of two.
unsigned listOf(std::uint32_t size) {
  return size < kExactBelow ? size / 8
                            : kExactBelow / 8 + static_cast<unsigned>(std::bit_width(size / kExactBelow)) - 1;
}

std::uint32_t blockSize(std::size_t bytes) {
  return std::max(kSmallest, static_cast<std::uint32_t>(bytes + kHeaderBytes + 7) & ~7U);
}

}  // namespace

// The links are there only while it is free. An offset of 0 is none.
struct Arena::Block {
  Offset size : 31;
  Offset isFree : 1;
  Offset sizeBefore;
  Offset next;
  Offset previous;
};

struct Arena::Ledger {
  std::uint64_t filledLists = 0;
  std::array<Offset, kLists> lists{};
  Offset top = sizeof(Ledger);  // a header stands here too, so that every block has one after it
};

// The bytes are left untouched, so the system gives memory only for those that come into use.
Arena::Arena(std::size_t capacity)
    : bytes_(std::make_unique_for_overwrite<std::byte[]>(capacity)), capacity_(static_cast<Offset>(capacity)) {
  clear();
}

void Arena::clear() { at((new (bytes_.get()) Ledger)->top) = {}; }

Arena::Ledger& Arena::ledger() const { return *reinterpret_cast<Ledger*>(bytes_.get()); }
Arena::Block& Arena::at(Offset offset) const { return *reinterpret_cast<Block*>(bytes_.get() + offset); }

Arena::Offset Arena::offsetOf(const void* pointer) const {
  return static_cast<Offset>(static_cast<const std::byte*>(pointer) - bytes_.get()) - kHeaderBytes;
}

std::size_t Arena::usableSize(const void* pointer) {
  return reinterpret_cast<const Block*>(static_cast<const std::byte*>(pointer) - kHeaderBytes)->size - kHeaderBytes;
}

std::span<const std::byte> Arena::used() const { return {bytes_.get(), ledger().top + kHeaderBytes}; }
void Arena::restore(std::span<const std::byte> saved) { std::memcpy(bytes_.get(), saved.data(), saved.size()); }

void Arena::link(Offset offset) {
  Block& block = at(offset);
  const unsigned list = listOf(block.size);
  block.isFree = 1;
  block.previous = 0;
  block.next = ledger().lists[list];
  if (block.next != 0) at(block.next).previous = offset;
  ledger().lists[list] = offset;
  ledger().filledLists |= std::uint64_t{1} << list;
}

void Arena::unlink(Offset offset) {
  Block& block = at(offset);
  const unsigned list = listOf(block.size);
  block.isFree = 0;
  if (block.next != 0) at(block.next).previous = block.previous;
  (block.previous != 0 ? at(block.previous).next : ledger().lists[list]) = block.next;
  if (ledger().lists[list] == 0) ledger().filledLists &= ~(std::uint64_t{1} << list);
}

void Arena::resize(Offset offset, Offset size) {
  at(offset).size = size;
  at(offset + size).sizeBefore = size;
}

Arena::Offset Arena::findFree(Offset size) const {
  constexpr int kMostTries = 8;
  const unsigned list = listOf(size);
  Offset candidate = ledger().lists[list];
  for (int tries = 0; candidate != 0 && tries < kMostTries; ++tries, candidate = at(candidate).next) {
    if (at(candidate).size >= size) return candidate;
  }
  const std::uint64_t larger = ledger().filledLists >> (list + 1);
  return larger == 0 ? 0 : ledger().lists[list + 1 + static_cast<unsigned>(std::countr_zero(larger))];
}

void* Arena::allocate(std::size_t bytes) {
  if (bytes >= capacity_) return nullptr;
  const Offset size = blockSize(bytes);
  Offset offset = findFree(size);
  if (offset == 0) {
    offset = ledger().top;
    if (offset + size + sizeof(Block) > capacity_) return nullptr;
    ledger().top += size;
    at(ledger().top) = {};
    resize(offset, size);
  } else {
    unlink(offset);
    if (const Offset spare = at(offset).size - size; spare >= kSmallest) {
      resize(offset, size);
      resize(offset + size, spare);
      link(offset + size);
    }
  }
  return bytes_.get() + offset + kHeaderBytes;
}

void* Arena::reallocate(void* pointer, std::size_t bytes) {
  const std::size_t held = usableSize(pointer);
  if (bytes <= held && bytes >= held / 2) return pointer;
  void* moved = allocate(bytes);
  if (moved == nullptr) return bytes <= held ? pointer : nullptr;
  std::memcpy(moved, pointer, std::min(held, bytes));
  release(pointer);
  return moved;
}

void Arena::release(void* pointer) {
  Offset offset = offsetOf(pointer);
  Offset size = at(offset).size;
  if (const Offset after = offset + size; at(after).isFree != 0) {
    unlink(after);
    size += at(after).size;
  }
  if (const Offset before = offset - at(offset).sizeBefore; at(before).isFree != 0) {
    unlink(before);
    size += at(before).size;
    offset = before;
  }
  if (offset + size == ledger().top) {
    ledger().top = offset;
    return;
  }
  resize(offset, size);
  link(offset);
}

}  // namespace arche
