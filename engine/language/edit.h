// A change to a file's text.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/syntax/source.h"

namespace arche {

struct Edit {
  Span span;
  std::string text;
};

// The edits are in the order of the text, and do not overlap.
inline std::string edited(std::string_view text, std::span<const Edit> edits) {
  std::string result;
  Index at = 0;
  for (const Edit& edit : edits) {
    result.append(text.substr(at, edit.span.begin - at)).append(edit.text);
    at = edit.span.end;
  }
  return result.append(text.substr(at));
}

}  // namespace arche
