// Reads a ValueCondition from what a person typed, by recursive descent. Names are looked up and types checked as it
// goes, so a condition that is accepted cannot fail while the run plays.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/replay/condition.h"

namespace arche {
namespace {

using Kind = ValueCondition::Kind;
using Scalar = ValueCondition::Scalar;

constexpr std::string_view kHowToWrite = "compare a value with a constant or another value, as in `part.x > 0.5`";
constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::string_view kEndsOfWord = " \t\r\n()<>=!&|\"+-*/%^,";
constexpr std::array<std::string_view, 6> kComparisons{"==", "!=", "<", "<=", ">", ">="};
constexpr int kDeepest = 50;

bool isDigit(char character) { return character >= '0' && character <= '9'; }

bool isNumeral(std::string_view word) {
  const std::size_t first = word.find_first_not_of("-.");
  return first != std::string_view::npos && isDigit(word[first]);
}

bool isConstant(std::string_view word) {
  return isNumeral(word) || word.starts_with('"') || word == "true" || word == "false";
}

std::size_t stringLength(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '"') return at + 1;
  }
  throw Refusal(concat("the text ", text, " has no closing quote"));
}

std::size_t tokenLength(std::string_view text) {
  if (text.starts_with('"')) return stringLength(text);
  for (const std::string_view pair : {"==", "!=", "<=", ">=", "&&", "||"}) {
    if (text.starts_with(pair)) return 2;
  }
  if (!isNumeral(text)) return std::max<std::size_t>(std::min(text.find_first_of(kEndsOfWord), text.size()), 1);
  const std::size_t end = std::min(text.find_first_of(kEndsOfWord, 1), text.size());
  const bool hasExponentSign =
      end < text.size() && (text[end - 1] == 'e' || text[end - 1] == 'E') && (text[end] == '-' || text[end] == '+');
  return hasExponentSign ? std::min(text.find_first_of(kEndsOfWord, end + 1), text.size()) : end;
}

std::optional<ValueCondition::Whole> readWhole(std::string_view digits) {
  const bool isNegative = digits.starts_with('-');
  if (isNegative) digits.remove_prefix(1);
  const int base = digits.starts_with("0x") ? 16 : (digits.starts_with("0b") ? 2 : 10);
  if (base != 10) digits.remove_prefix(2);
  std::uint64_t size = 0;
  const auto [next, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size, base);
  if (next != digits.data() + digits.size() || digits.empty()) return std::nullopt;
  if (error != std::errc{}) throw Refusal("that whole number does not fit 64 bits; write it as a float, such as 1e20");
  return isNegative ? -ValueCondition::Whole{size} : ValueCondition::Whole{size};
}

Scalar readNumber(std::string digits, const Type& type) {
  std::erase(digits, '_');
  if (const auto whole = readWhole(digits)) return {.whole = *whole};
  char* end = nullptr;
  const double number = std::strtod(digits.c_str(), &end);
  if (end != digits.c_str() + digits.size() || !std::isfinite(number)) {
    throw Refusal(concat('`', digits, "` is not a number; write it with no unit, such as 12, 0.5 or 1e-3"));
  }
  // A float32 that was given 0.1 must equal 0.1.
  const bool isNarrow = type.kind == TypeKind::Float && type.bits == 32;
  return {.kind = Scalar::Kind::Float, .number = isNarrow ? static_cast<float>(number) : number};
}

Scalar readDuration(std::string_view word) {
  return {.whole = word.starts_with('-') ? -parseDuration(word.substr(1)) : parseDuration(word)};
}

ValueCondition negated(ValueCondition condition) {
  ValueCondition opposite{.kind = Kind::Not};
  opposite.terms.push_back(std::move(condition));
  return opposite;
}

class ConditionParser {
 public:
  ConditionParser(const Program& program, const Names& names, std::string_view text)
      : program_(program), names_(names), rest_(text) {
    take();
  }

  ParsedCondition parse() {
    ValueCondition condition = joined(Kind::Any, 0);
    if (!token_.empty()) throw unexpected("`and`, `or` or the end");
    return {std::move(condition), std::move(values_)};
  }

 private:
  // Gives the present token, and moves on to the next.
  std::string_view take() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kSpaces), rest_.size()));
    const std::string_view next = rest_.substr(0, rest_.empty() ? 0 : tokenLength(rest_));
    rest_.remove_prefix(next.size());
    return std::exchange(token_, next);
  }

  bool accept(std::string_view word, std::string_view sign) {
    if (token_ != word && token_ != sign) return false;
    take();
    return true;
  }

  [[nodiscard]] Refusal unexpected(std::string_view wanted) const {
    if (token_ == "=") return Refusal("write `==` to compare");
    if (token_.empty()) return Refusal(concat("the condition ends where ", wanted, " should come; ", kHowToWrite));
    if (token_.find_first_of("+-*/%^") == 0) return Refusal(concat("a condition does no arithmetic; ", kHowToWrite));
    return Refusal(concat('`', token_, "` stands where ", wanted, " should come; ", kHowToWrite));
  }

  ValueCondition joined(Kind kind, int depth) {
    ValueCondition all{.kind = kind};
    do {
      all.terms.push_back(kind == Kind::Any ? joined(Kind::All, depth) : term(depth));
    } while (kind == Kind::Any ? accept("or", "||") : accept("and", "&&"));
    return all;
  }

  ValueCondition term(int depth) {
    if (depth > kDeepest) throw Refusal(concat("a condition nests at most ", kDeepest, " deep"));
    if (accept("not", "!")) return negated(term(depth + 1));
    if (!accept("(", "(")) return comparison();
    ValueCondition inner = joined(Kind::Any, depth + 1);
    if (!accept(")", ")")) throw unexpected("`)`");
    return inner;
  }

  std::string word() {
    if (token_.empty() || (!isConstant(token_) && kEndsOfWord.find(token_[0]) != std::string_view::npos)) {
      throw unexpected("a value");
    }
    std::string taken(take());
    if (token_ == "(") throw Refusal(concat("a condition calls no functions; ", kHowToWrite));
    // The page prints a duration with a space before its unit.
    if (isNumeral(taken) && durationUnit(token_)) taken += take();
    return taken;
  }

  ValueCondition comparison() {
    std::string name = word();
    if (std::ranges::find(kComparisons, token_) == kComparisons.end()) return flag(name);
    const std::string_view sign = take();
    std::string other = word();

    // The named value goes on the left, since its type says how to read the other side.
    bool isGreater = sign[0] == '>';
    if (isConstant(name)) {
      std::swap(name, other);
      isGreater = sign[0] == '<';
    }
    const bool isEquality = sign == "==" || sign == "!=";
    ValueCondition condition{.left = value(name)};
    const Probe& probe = *condition.left.probe;
    if (!isEquality && !hasOrder(probe)) {
      throw Refusal(concat('`', name, "` is ", kindOf(probe), ", which has no order; compare it with `==` or `!=`"));
    }
    if (probe.kind == Probe::Kind::State) {
      condition.kind = Kind::InState;
      condition.state = stateNamed(probe.part, other);
    } else {
      condition.right = comparedWith(probe, name, other);
    }

    // Only `==`, `<` and `<=` are kept. The other signs are those, negated or with their sides swapped.
    if (isEquality) return sign == "==" ? condition : negated(std::move(condition));
    condition.kind = sign.size() == 1 ? Kind::Less : Kind::LessOrEqual;
    if (isGreater) std::swap(condition.left, condition.right);
    return condition;
  }

  // A bool may stand alone.
  ValueCondition flag(const std::string& name) {
    ValueCondition condition{.left = value(name), .right = {.constant = {.whole = 1}}};
    if (condition.left.probe->type != kBool) throw unexpected("a comparison, such as `==` or `>`,");
    return condition;
  }

  ValueCondition::Operand value(const std::string& name) {
    if (isConstant(name)) throw Refusal(concat('`', name, "` is not the name of a value; ", kHowToWrite));
    const Probe probe = names_.probe(name);
    if (probe.kind != Probe::Kind::State && !program_.types[probe.type].isScalar()) {
      throw Refusal(concat('`', name, "` holds several values; name one, with `.field` or `[0]` after it"));
    }
    values_.push_back({name, probe});
    return {.probe = probe};
  }

  [[nodiscard]] bool hasOrder(const Probe& probe) const {
    return probe.type == kDuration || (probe.type != kNone && program_.types[probe.type].isNumber());
  }

  // Values can be compared when this is the same for both.
  [[nodiscard]] std::string kindOf(const Probe& probe) const {
    if (probe.kind == Probe::Kind::State) return "a state";
    const Type& type = program_.types[probe.type];
    if (type.kind == TypeKind::Enum) return concat("of the enum ", type.name);
    return type.isNumber() ? "a number" : concat("a ", type.name);
  }

  static std::string unquoted(const std::string& word) {
    return word.starts_with('"') ? parseJson(word).get<std::string>() : word;
  }

  [[nodiscard]] Index stateNamed(Index part, const std::string& word) const {
    const std::string name = unquoted(word);
    const std::vector<State>& states = program_.componentOf(part).machine.states;
    std::vector<std::string> candidates;
    for (Index state = 1; state < states.size(); ++state) {
      if (states[state].isPseudo()) continue;
      if (states[state].name == name) return state;
      candidates.push_back(states[state].name);
    }
    throw Refusal(
        withCure(concat('`', program_.parts[part].path, "` has no state `", name, '`'), suggestion(name, candidates)));
  }

  ValueCondition::Operand comparedWith(const Probe& probe, const std::string& name, const std::string& word) {
    const Type& type = program_.types[probe.type];
    const bool isQualified = type.kind == TypeKind::Enum && word.starts_with(type.name + '.');
    if (isQualified) return {.constant = constant(probe, name, word.substr(type.name.size() + 1))};
    if (isConstant(word) || (word.find('.') == std::string::npos && !hasOrder(probe))) {
      return {.constant = constant(probe, name, word)};
    }
    ValueCondition::Operand other = value(word);
    if (kindOf(*other.probe) != kindOf(probe)) {
      throw Refusal(concat('`', name, "` is ", kindOf(probe), ", and `", word, "` is ", kindOf(*other.probe)));
    }
    return other;
  }

  [[nodiscard]] Scalar constant(const Probe& probe, const std::string& name, const std::string& word) const {
    const Type& type = program_.types[probe.type];
    if (type.isNumber() && isNumeral(word)) return readNumber(word, type);
    if (type.kind == TypeKind::Duration) return readDuration(word);
    if (type.kind == TypeKind::Bool && (word == "true" || word == "false")) return {.whole = word == "true" ? 1 : 0};
    if (type.kind == TypeKind::String && word.starts_with('"')) {
      return {.kind = Scalar::Kind::Text, .text = unquoted(word)};
    }
    const auto found = std::ranges::find(type.values, unquoted(word));
    if (found != type.values.end()) return {.whole = found - type.values.begin()};
    std::string cure = suggestion(word, type.values);
    if (type.kind == TypeKind::Bool) cure = "write true or false";
    if (type.kind == TypeKind::String) cure = "write text in double quotes";
    throw Refusal(withCure(concat('`', name, "` is ", kindOf(probe), ", and cannot be `", word, '`'), cure));
  }

  const Program& program_;
  const Names& names_;
  std::string_view rest_;
  std::string_view token_;  // empty at the end
  std::vector<NamedProbe> values_;
};

}  // namespace

ParsedCondition parseCondition(const Program& program, const Names& names, std::string_view text) {
  return ConditionParser(program, names, text).parse();
}

}  // namespace arche
