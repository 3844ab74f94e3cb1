// A deployment, and the blocks of a platform. A block's end is found first, and the faults inside it are held back:
// `archec sim` accepts a block whatever it holds.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "engine/base/text.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

using Kind = PlatformDecl::Kind;
using Scale = std::pair<std::string_view, double>;

// In the order of Kind.
constexpr auto kBlockKeywords = std::to_array<std::string_view>({"cpu", "bus", "memory", "fault", "fmu"});

// `500k` or `64KiB`, which the lexer takes for a duration with a wrong unit.
Expr scaledNumber(const Token& token, std::span<const Scale> scales, std::string_view cure) {
  const std::size_t digits = std::min(token.text.find_first_not_of("0123456789._"), token.text.size());
  const auto scale = std::ranges::find(scales, token.text.substr(digits), &Scale::first);
  if (scale == scales.end()) throw SourceError(token.span, concat('`', token.text, "` has an unknown unit; ", cure));
  std::string number(token.text.substr(0, digits));
  std::erase(number, '_');
  const double value = std::strtod(number.c_str(), nullptr) * scale->second;
  constexpr double kRounding = 1e-15;
  if (value > kLargestExactInteger || std::abs(value - std::round(value)) > kRounding * value)
    throw SourceError(token.span, concat('`', token.text, "` is too large, or no whole number"));
  return {.kind = ExprKind::Integer, .span = token.span, .number = static_cast<Slot>(std::round(value))};
}

// The values that only a platform's properties have.
std::optional<Expr> specialValue(Parser& parser, const Name& key) {
  constexpr auto kRates = std::to_array<Scale>(
      {{"k", 1e3}, {"M", 1e6}, {"G", 1e9}, {"bps", 1}, {"kbps", 1e3}, {"Mbps", 1e6}, {"Gbps", 1e9}});
  constexpr auto kSizes = std::to_array<Scale>(
      {{"B", 1}, {"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}});
  const Token& token = parser.peek();
  if (token.kind == TokenKind::Invalid && token.text[0] >= '0' && token.text[0] <= '9') {
    if (key.text == "bitrate")
      return scaledNumber(parser.take(), kRates, "write bits a second, as in 9600, 500k or 1M");
    if (key.text == "size" || key.text == "stack" || key.text == "bytes")
      return scaledNumber(parser.take(), kSizes, "write bytes, as in 512, 64KiB, 64kB or 1MiB");
  }
  if (!parser.atKeyword("any") || parser.peekAfter(parser.peekAfter(token)).is(":")) return std::nullopt;
  Expr any{.kind = ExprKind::Call, .span = token.span, .name = parser.name("")};
  any.adopt(parser.path("an array of parts"));
  return any;
}

void readProperty(Parser& parser, Properties& properties, std::set<std::string>& seen) {
  parser.property(properties, seen, [&](const Name& key) { return specialValue(parser, key); });
}

Properties readProperties(Parser& parser) {
  Properties properties;
  std::set<std::string> seen;
  if (parser.at("{")) parser.braces(",;", [&] { readProperty(parser, properties, seen); });
  return properties;
}

// `name[index] "Title"`
void readHeading(Parser& parser, PlatformDecl& declared, std::string_view what) {
  declared.name = parser.word(what);
  if (parser.accept("[")) {
    declared.index = parser.bracketed();
    parser.expect("]");
  }
  declared.title = parser.optionalTitle();
}

void readContents(Parser& parser, PlatformDecl& block) {
  std::set<std::string> seen;
  parser.items(",;", [&] {
    if (block.kind != Kind::Bus || !parser.acceptKeyword("frame")) return readProperty(parser, block.properties, seen);
    Name message = parser.dottedName("a message's name");
    block.frames.push_back({std::move(message), readProperties(parser)});
  });
}

PlatformDecl readMember(Parser& parser) {
  if (atPlatformBlock(parser)) {
    PlatformDecl block = parsePlatformBlock(parser);
    if (block.kind == Kind::Fmu)
      block.diagnostics.add({block.keyword, "an `fmu` block declares a component; move it to the top level"});
    return block;
  }
  PlatformDecl declared{.keyword = parser.peek().span};
  if (parser.accept("thread")) {
    declared.kind = Kind::Thread;
    readHeading(parser, declared, "the thread's name");
    declared.properties = readProperties(parser);
    return declared;
  }
  if (!parser.acceptKeyword("for"))
    throw parser.unexpected("`thread`", {"thread", "cpu", "bus", "memory", "fault", "fmu", "for"});
  declared.kind = Kind::Loop;
  parser.loopHead(declared.name, declared.from, declared.to);
  parser.braces(";", [&] { declared.body.push_back(readMember(parser)); });
  return declared;
}

}  // namespace

bool atPlatformBlock(const Parser& parser) {
  return std::ranges::any_of(kBlockKeywords, [&](std::string_view keyword) { return parser.at(keyword); });
}

PlatformDecl parsePlatformBlock(Parser& parser) {
  const Token keyword = parser.take();
  PlatformDecl block{
      .kind = static_cast<Kind>(std::ranges::find(kBlockKeywords, keyword.text) - kBlockKeywords.begin()),
      .keyword = keyword.span};
  if (parser.peek().kind == TokenKind::Name) {
    readHeading(parser, block, "");
  } else {
    block.name.span = keyword.span;
    block.title = parser.optionalTitle();
  }
  const Span contents = parser.rawBlock();
  block.diagnostics.collect([&](Diagnostics& own) {
    Parser inner(parser, own, contents);
    readContents(inner, block);
  });
  return block;
}

DeploymentDecl parseDeployment(Parser& parser) {
  DeploymentDecl declared;
  declared.isActive = parser.accept("active");
  parser.expect("deployment");
  declared.name = parser.word("the deployment's name");
  declared.title = parser.optionalTitle();
  parser.expect("for", "and its system");
  declared.system = parser.name("a system's name");
  parser.braces(";", [&] { declared.members.push_back(readMember(parser)); });
  return declared;
}

}  // namespace arche
