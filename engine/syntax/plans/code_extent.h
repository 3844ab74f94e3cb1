// Where the Python in a test plan's line ends. It has no fences, and Python's own grammar would read on into the next
// line, so the end is found from the tokens before it is parsed.
#pragma once

#include <initializer_list>
#include <string_view>

#include "engine/syntax/diagnostics.h"

namespace arche {

// The code at the front of `text`, less the blanks and comments around it. A line break, `;` or `}` ends it, except
// inside brackets, after an operator, or before `and`, `or` or `else`.
// So does one of the words in `enders`, where an operator could stand.
Span codeExtent(const Sources& sources, Diagnostics& diagnostics, const Span& text,
                std::initializer_list<std::string_view> enders = {});

}  // namespace arche
