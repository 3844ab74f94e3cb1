// Keeps one message for each place, and draws it as a compiler does: the line, and a caret under the fault.
#include "engine/syntax/diagnostics.h"

#include <algorithm>
#include <array>

#include "engine/base/encoding.h"
#include "engine/base/text.h"

namespace arche {
namespace {

// The columns that a character takes on a terminal: CJK and emoji take two, combining marks none.
std::size_t widthOf(char32_t c) {
  if (c >= 0x300 && c < 0x370) return 0;
  const bool wide = (c >= 0x1100 && c < 0x1160) || (c >= 0x2E80 && c < 0xA4D0) || (c >= 0xAC00 && c < 0xD7A4) ||
                    (c >= 0xF900 && c < 0xFB00) || (c >= 0xFF01 && c < 0xFF61) || c >= 0x1F300;
  return wide ? 2 : 1;
}

struct Excerpt {
  std::string line;
  std::string marks;
};

// A long line is cut down to the part around the span.
Excerpt excerptOf(std::string_view line, std::size_t column, std::size_t length) {
  constexpr std::size_t kBefore = 100;
  constexpr std::size_t kWidth = 200;
  const std::size_t first = column > kWidth - 40 ? column - kBefore : 1;
  Excerpt excerpt;
  if (first > 1) excerpt = {"...", "   "};
  std::size_t at = 1;
  for (; !line.empty() && at < first + kWidth; ++at) {
    char32_t c = takeCharacter(line).value_or(kReplacementCharacter);
    if (at < first) continue;
    if (c < ' ' || (c >= 0x7F && c < 0xA0)) c = c == '\t' ? U' ' : kReplacementCharacter;
    appendCharacter(excerpt.line, c);
    if (at < column) excerpt.marks.append(widthOf(c), ' ');
    if (at == column) excerpt.marks += '^';
    if (at > column && at < column + length) excerpt.marks.append(widthOf(c), '~');
  }
  if (at <= column) excerpt.marks += '^';
  if (!line.empty()) excerpt.line += "...";
  return excerpt;
}

}  // namespace

bool Diagnostics::add(Diagnostic diagnostic) {
  const Span& span = diagnostic.span;
  if (span.file != kNone && !placesSeen_.emplace(diagnostic.severity, span.file, span.begin).second) return false;
  list_.push_back(std::move(diagnostic));
  return true;
}

void Diagnostics::error(Span span, std::string message) {
  // One slip is met again in each element of an array or turn of a loop, and each costs an exception.
  constexpr std::size_t kMostRepeats = 5000;
  if (message.empty() || !add({Severity::Error, span, std::move(message)})) {
    if (++repeats_ >= kMostRepeats) throw GiveUp{};
  } else if (++errorCount_ == limit_) {
    fatal({}, concat("stopping after ", limit_, " errors"));
  }
}

void Diagnostics::warning(Span span, std::string message) {
  if (list_.size() - errorCount_ < limit_) add({Severity::Warning, span, std::move(message)});
}

void Diagnostics::fatal(Span span, std::string message) {
  ++errorCount_;
  list_.push_back({Severity::Error, span, std::move(message)});
  throw GiveUp{};
}

void Diagnostics::merge(const Diagnostics& other) {
  attemptWhole([&] {
    for (const Diagnostic& next : other.list_) {
      // One with no place, or a fatal one, is known by its words.
      const auto isSame = [&](const Diagnostic& known) {
        return known.span.file == next.span.file && known.span.begin == next.span.begin &&
               known.message == next.message;
      };
      if (errorCount_ >= limit_ || std::ranges::any_of(list_, isSame)) continue;
      next.severity == Severity::Error ? error(next.span, next.message) : warning(next.span, next.message);
    }
  });
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  std::vector<Diagnostic> ordered = list_;
  std::ranges::stable_sort(ordered, {}, [](const Diagnostic& d) { return std::pair(d.span.file, d.span.begin); });
  return ordered;
}

std::string alreadyDeclared(const Sources& sources, std::string_view name, const Span& first) {
  return concat('`', name, "` is already declared at ", sources.name(first.file), ':',
                sources.place(first.file, first.begin).line, "; rename one of them");
}

std::string renderDiagnostic(const Sources& sources, const Diagnostic& diagnostic, bool colour) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kLooks{
      {{"error:", "1;31"}, {"warning:", "1;35"}, {"note:", "1;36"}}};
  const auto [label, tint] = kLooks[static_cast<std::size_t>(diagnostic.severity)];
  const auto styled = [&](std::string_view style, std::string_view text) {
    return colour ? concat("\x1b[", style, 'm', text, "\x1b[0m") : std::string(text);
  };
  const Span& span = diagnostic.span;
  const Place place = span.file == kNone ? Place{} : sources.place(span.file, span.begin);

  // The first line is in the form that editors and terminals make a link of.
  std::string where;
  if (sources.count() > 0) appendPrintable(where, sources.name(place.file));
  if (span.file != kNone) append(where, ':', place.line, ':', place.column);
  std::string out = concat(styled("1", concat(where, ':')), ' ', styled(tint, label), ' ');
  appendPrintable(out, diagnostic.message);
  out += '\n';
  if (span.file == kNone) return out;

  // Below it come the source line and the marks, behind one gutter.
  const Excerpt excerpt =
      excerptOf(sources.line(span.file, place.line), place.column, countCharacters(sources.text(span)));
  const std::string number = concat(place.line);
  const std::size_t gutter = std::max<std::size_t>(5, number.size());
  append(out, std::string(gutter - number.size(), ' '), number, " | ", excerpt.line, '\n');
  append(out, std::string(gutter, ' '), " | ", styled(tint, excerpt.marks), '\n');
  return out;
}

}  // namespace arche
