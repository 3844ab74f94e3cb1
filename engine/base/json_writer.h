// Writes all the JSON that the C++ puts out. It streams text and builds no tree, since a trace has millions of records,
// and it prints numbers as JavaScript does, which no JSON library would. It puts in the commas; the caller must close
// what it opens.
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
  // Writes into a text of its own, which `take` gives.
  JsonWriter() : out_(own_) {}
  // Adds to `out`. It never looks back, so the caller may send `out` on and empty it at any time.
  explicit JsonWriter(std::string& out) : out_(out) {}
  JsonWriter(const JsonWriter&) = delete;
  JsonWriter& operator=(const JsonWriter&) = delete;

  void beginObject() { open('{'); }
  void endObject() { close('}'); }
  void beginArray() { open('['); }
  void endArray() { close(']'); }

  JsonWriter& key(std::string_view name) {
    value(name);
    out_ += ':';
    needsComma_ = false;
    return *this;
  }
  // Starts the next key or item on a line of its own.
  JsonWriter& newLine() {
    next() += '\n';
    needsComma_ = false;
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
  void valueOrNull(std::string_view text) { text.empty() ? null() : value(text); }
  // A string when a JavaScript number could not hold it exactly.
  template <std::integral Integer>
  void exactInteger(Integer number) {
    const bool fits =
        std::cmp_less_equal(number, kLargestExactInteger) && std::cmp_greater_equal(number, -kLargestExactInteger);
    fits ? value(number) : value(concat(number));
  }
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

  // Where the next value goes, for one that is JSON already or that another writer prints.
  std::string& next() {
    if (std::exchange(needsComma_, true)) out_ += ',';
    return out_;
  }
  [[nodiscard]] std::size_t size() const { return out_.size(); }
  std::string take() {
    needsComma_ = false;
    return std::exchange(out_, {});
  }

 private:
  void open(char bracket) {
    next() += bracket;
    needsComma_ = false;
  }
  void close(char bracket) {
    out_ += bracket;
    needsComma_ = true;
  }

  std::string own_;
  std::string& out_;
  bool needsComma_ = false;
};

}  // namespace arche
