// Writes JSON as it goes, putting in the commas.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "engine/base/text.h"

namespace arche {

class JsonWriter {
 public:
  void beginObject() { open('{'); }
  void endObject() { out_ += '}'; }
  void beginArray() { open('['); }
  void endArray() { out_ += ']'; }

  JsonWriter& key(std::string_view name) {
    value(name);
    out_ += ':';
    return *this;
  }

  void value(std::string_view text) { appendJsonString(next(), text); }
  void value(double number) { appendJsonNumber(next(), number); }
  template <std::integral Integer>
  void value(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      next() += number ? "true" : "false";
    } else {
      append(next(), number);
    }
  }
  void null() { next() += "null"; }
  // kNone is -1.
  void index(Index row) { value(static_cast<std::int32_t>(row)); }

  template <typename Items, typename Write>
  void array(Items&& items, Write write) {
    beginArray();
    for (auto& item : items) write(item);
    endArray();
  }
  template <typename Items>
  void array(const Items& items) {
    array(items, [this](const auto& item) { this->value(item); });
  }

  // Where the next value goes, for one that something else prints.
  std::string& next() {
    if (!out_.empty() && out_.back() != '{' && out_.back() != '[' && out_.back() != ':') out_ += ',';
    return out_;
  }
  [[nodiscard]] std::size_t size() const { return out_.size(); }
  std::string take() { return std::move(out_); }

 private:
  void open(char bracket) { next() += bracket; }

  std::string out_;
};

// Views leave out the system among the parts and the root among the states, so their numbers are one lower.
constexpr Index toView(Index partOrState) { return partOrState == kNone ? kNone : partOrState - 1; }
constexpr Index fromView(Index partOrState) { return partOrState == kNone ? kNone : partOrState + 1; }

}  // namespace arche
