// Unicode can write `é` as one character, or as `e` and an accent. The two look alike but make different names, and an
// error about such a name would be a riddle if it did not say so.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "engine/syntax/diagnostics.h"

namespace arche {

class NameForms {
 public:
  explicit NameForms(const Sources& sources) : sources_(sources) {}

  // Adds the cause to a message that has a name which the model also writes in another form.
  std::string explain(const std::string& message);

 private:
  // Each form of one name, with the first place that has it.
  using Forms = std::map<std::string_view, Span>;

  void findForms();

  const Sources& sources_;
  std::optional<std::map<std::u32string, Forms>> formsByLetters_;  // made when first needed
};

// The diagnostics as they are shown: in the order of the text, each passed through `NameForms::explain`.
std::vector<Diagnostic> explained(const Diagnostics& diagnostics, const Sources& sources);

}  // namespace arche
