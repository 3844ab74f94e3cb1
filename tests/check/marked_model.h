// A model whose text says what its names mean: `name@tag` marks a declaration, and `name#tag` a use of it.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "engine/syntax/lexer.h"
#include "tests/support/model.h"

namespace arche::test {

struct MarkedModel {
  explicit MarkedModel(std::string_view marked) {
    while (!marked.empty()) {
      const char next = marked.front();
      marked.remove_prefix(1);
      if (next != '@' && next != '#') {
        text += next;
        continue;
      }
      const std::string tag(marked.substr(0, nameLength(marked)));
      marked.remove_prefix(tag.size());
      next == '@' ? void(declarations[tag] = sizeOf(text)) : uses[tag].push_back(sizeOf(text));
    }
  }

  std::string text;
  // By tag, where each name ends.
  std::map<std::string, Index> declarations;
  std::map<std::string, std::vector<Index>> uses;
};

// Each marked use leads to its declaration alone, and the declaration lists it.
inline void expectIndexed(const Model& model, const MarkedModel& marked) {
  const NameIndex& names = model.checked().names;
  for (const auto& [tag, ends] : marked.uses) {
    for (const Index end : ends) {
      SCOPED_TRACE(testing::Message() << '#' << tag << " on line " << model.sources().place(0, end).line);
      for (const Index cursor : {end - 1, end}) {
        const std::vector<Declaration> found = names.declarationsAt(0, cursor);
        EXPECT_EQ(found.size(), 1U);
        if (found.empty()) break;
        EXPECT_EQ(found[0].span.end, marked.declarations.at(tag));
        EXPECT_EQ(std::ranges::count(names.usesOf(found[0]), end, &Span::end), 1);
      }
    }
  }
}

// The same, for a model that has no errors.
inline void expectIndexed(std::string_view text) {
  const MarkedModel marked(text);
  const Model model = compileFiles({{"main.arche", marked.text}});
  for (const Diagnostic& diagnostic : model.diagnostics())
    ADD_FAILURE() << renderDiagnostic(model.sources(), diagnostic);
  expectIndexed(model, marked);
}

}  // namespace arche::test
