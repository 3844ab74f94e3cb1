// A model with a cursor in it, which `§` marks in the text of main.arche.
#pragma once

#include <string>
#include <utility>

#include "engine/language/resolver.h"
#include "tests/support/model.h"

namespace arche::test {

struct AtCursor {
  explicit AtCursor(std::string marked, Files others = {})
      : offset(static_cast<Index>(marked.find("§"))),
        model(compileFiles(without(std::move(marked), std::move(others)))) {}

  static Files without(std::string marked, Files others) {
    if (const std::size_t at = marked.find("§"); at != std::string::npos)
      marked.erase(at, std::string_view("§").size());
    others["main.arche"] = std::move(marked);
    return others;
  }

  Index offset;
  Model model;
  Resolver resolver{model};
};

}  // namespace arche::test
