// Errors and warnings about a model. Work on a statement or a declaration stops by throwing a SourceError; whoever
// can go on with the next one catches it through `Diagnostics::attempt`, so one run reports many.
#pragma once

#include <cstdint>
#include <exception>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "engine/base/limits.h"
#include "engine/syntax/source.h"

namespace arche {

enum class Severity : std::uint8_t { Error, Warning, Note };

struct Diagnostic {
  Severity severity = Severity::Error;
  Span span;
  std::string message;
};

class SourceError : public std::exception {
 public:
  // The message ends with the cure, after a semicolon.
  SourceError(Span span, std::string message) : span_(span), message_(std::move(message)) {}
  // For work that fails because of an error that is already reported.
  static SourceError alreadyReported() { return {{}, ""}; }

  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }
  [[nodiscard]] const Span& span() const { return span_; }
  [[nodiscard]] const std::string& message() const { return message_; }

 private:
  Span span_;
  std::string message_;
};

// Thrown when it is no use going on: there are too many errors, or the model is past a limit.
struct GiveUp {};

class Diagnostics {
 public:
  Diagnostics() = default;
  // Gives up at that many errors.
  explicit Diagnostics(Index limit) : limit_(limit) {}

  // An empty message stands for an error that is already reported.
  void error(Span span, std::string message);
  void warning(Span span, std::string message);
  [[noreturn]] void fatal(Span span, std::string message);

  // Runs `work`, and says whether it ended without a SourceError.
  template <typename Work>
  bool attempt(Work&& work) {
    try {
      work();
      return true;
    } catch (const SourceError& failure) {
      error(failure.span(), failure.message());
      return false;
    }
  }

  // The same for a whole stage, which may also give up.
  template <typename Work>
  bool attemptWhole(Work&& work) {
    try {
      return attempt(work);
    } catch (const GiveUp&) {
      return false;
    }
  }

  // Takes on those of `other` that are not here yet, as far as the limits allow.
  void merge(const Diagnostics& other);

  [[nodiscard]] bool hasErrors() const { return errorCount_ > 0; }
  // In the order of the text.
  [[nodiscard]] std::vector<Diagnostic> sorted() const;

 private:
  bool add(Diagnostic diagnostic);

  std::vector<Diagnostic> list_;
  // One place gets one message, however many parts or messages its text is compiled for.
  std::set<std::tuple<Severity, Index, Index>> placesSeen_;
  Index limit_ = limits::kDiagnostics;
  Index errorCount_ = 0;
  std::size_t repeats_ = 0;
};

// The message for a second declaration of a name.
std::string alreadyDeclared(const Sources& sources, std::string_view name, const Span& first);

// `file:line:column: error: message`, then the line with a caret under the span.
std::string renderDiagnostic(const Sources& sources, const Diagnostic& diagnostic, bool colour = false);

}  // namespace arche
