// Changing random bytes of a text nearly always makes a syntax error. Most changes here swap whole tokens and lines,
// which gets an input past the parser.
#include <algorithm>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace {

using Pieces = std::vector<std::string_view>;

constexpr std::string_view kNumbers =
    "0 1 2 -1 63 64 65 255 256 0.0 0.5 -0.0 1e308 1e-320 2147483648 4294967296 9007199254740993 9223372036854775807 "
    "(-9223372036854775807-1) 18446744073709551615 0s 1ns 1ms 2000000h";
constexpr std::string_view kWords =
    "bool int8 uint8 int32 int64 uint64 float32 float64 duration string true false self msg time der now rand len min "
    "max abs round int float pow sqrt clamp ms seconds var param quantity const in out state parallel history choice "
    "initial sensor actuator component system wait send reply goto return break continue log and or not";
constexpr std::string_view kOperators = "+ - * / % << >> & | ^ < <= == != ** // = += /= -> -- . ..";

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isInWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool isInOperator(char c) { return std::string_view("+-*/%<>&|^=!").find(c) != std::string_view::npos; }

template <typename Belongs>
Pieces runsOf(std::string_view text, Belongs belongs) {
  Pieces runs;
  for (const char* at = text.data(); at != text.data() + text.size();) {
    const char* end = std::find_if_not(at, text.data() + text.size(), belongs);
    if (end != at) runs.emplace_back(at, end);
    at = end == at ? at + 1 : end;
  }
  return runs;
}

Pieces listIn(std::string_view text) {
  return runsOf(text, [](char c) { return c != ' '; });
}

// Gives the text as it is when it has nothing of the chosen kind.
std::string changeOnePiece(std::string_view text, std::minstd_rand& random) {
  const auto pick = [&](const Pieces& pieces) { return pieces[random() % pieces.size()]; };
  const auto swap = [&](const Pieces& places, const Pieces& others) {
    std::string changed(text);
    if (places.empty()) return changed;
    const std::string_view place = pick(places);
    return changed.replace(place.data() - text.data(), place.size(), pick(others));
  };
  Pieces numbers;
  Pieces words;
  for (const std::string_view run : runsOf(text, isInWord)) (isDigit(run[0]) ? numbers : words).push_back(run);
  const Pieces lines = runsOf(text, [](char c) { return c != '\n'; });
  switch (random() % 8) {
    case 0:
    case 1:
      return swap(numbers, listIn(kNumbers));
    case 2:
      return swap(words, words);
    case 3:
      return swap(words, listIn(random() % 2 == 0 ? kWords : kNumbers));
    case 4:
      return swap(runsOf(text, isInOperator), listIn(kOperators));
    case 5:
      return words.empty() ? std::string(text) : swap(numbers, words);
    case 6:
      return swap(lines, {""});
    default:
      return swap(lines, lines);
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const std::string changed = random() % 4 == 0 ? std::string(text) : changeOnePiece(text, random);
  if (changed == text || changed.empty() || changed.size() > room) return LLVMFuzzerMutate(data, size, room);
  std::ranges::copy(changed, data);
  return changed.size();
}
