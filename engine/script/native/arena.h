// An allocator whose whole state, bookkeeping included, lies in one block at a fixed address. Copying the used part
// out and later back restores everything that lived in it, pointers and all; and the block's size caps a script.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace arche {

class Arena {
 public:
  explicit Arena(std::size_t capacity);

  void clear();
  // Null when there is no room. Blocks are aligned to 8 bytes.
  void* allocate(std::size_t bytes);
  void* reallocate(void* pointer, std::size_t bytes);
  void release(void* pointer);
  static std::size_t usableSize(const void* pointer);

  [[nodiscard]] std::span<const std::byte> used() const;
  void restore(std::span<const std::byte> saved);

 private:
  using Offset = std::uint32_t;
  struct Block;
  struct Ledger;

  [[nodiscard]] Ledger& ledger() const;
  [[nodiscard]] Block& at(Offset offset) const;
  [[nodiscard]] Offset offsetOf(const void* pointer) const;
  [[nodiscard]] Offset findFree(Offset size) const;
  void link(Offset offset);
  void unlink(Offset offset);
  void resize(Offset offset, Offset size);

  std::unique_ptr<std::byte[]> bytes_;
  Offset capacity_;
};

}  // namespace arche
