// Diagnostics that stay with one block of the tree until somebody needs that block. A test plan or a plant block is
// parsed with the rest of its file, but a slip in it must not stop the components from being checked, and the plant
// block of one system must not stop another system from running.
#pragma once

#include <vector>

#include "engine/syntax/diagnostics.h"

namespace arche {

class HeldDiagnostics {
 public:
  // Calls `parse` with a Diagnostics of its own, and keeps what it reports there.
  template <typename Parse>
  void collect(Parse parse) {
    Diagnostics own;
    try {
      parse(own);
    } catch (const GiveUp&) {
      gaveUp_ = true;
    }
    list_ = own.sorted();
  }

  void add(const SourceError& error) { list_.push_back({Severity::Error, error.span(), error.message()}); }
  [[nodiscard]] bool isEmpty() const { return list_.empty(); }

  // Reports them as if they had just been found, so it throws GiveUp when the parser did.
  void release(Diagnostics& diagnostics) const {
    for (const auto& [severity, span, message] : list_) {
      severity == Severity::Error ? diagnostics.error(span, message) : diagnostics.warning(span, message);
    }
    if (gaveUp_) throw GiveUp{};
  }

 private:
  std::vector<Diagnostic> list_;
  bool gaveUp_ = false;
};

}  // namespace arche
