// A `test-plan` block. Its lines mix two languages: the model's tokens give the keywords, times and paths, and the
// Python parser is handed each condition or value once code_extent.h has found where that ends.
#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/plans/code_extent.h"

namespace arche {
namespace {

// The code starts at `offset`, and not at the next token, since Python may have none of the model's there.
Span takeCode(Parser& parser, Index offset, std::string_view what,
              std::initializer_list<std::string_view> enders = {}) {
  const Span& range = parser.range();
  const Span span = codeExtent(parser.sources(), parser.diagnostics(), {range.file, offset, range.end}, enders);
  if (span.begin == span.end) throw parser.unexpected(what);
  parser.seek(span.end);
  parser.noteForeign(span.begin, span.end);
  return span;
}

class PlanParser : Parser {
 public:
  using Parser::Parser;

  void parse(TestPlanDecl& plan) {
    items(";", [&] {
      if (at("invariant") || at("for")) return sharedLine(plan.invariants);
      if (!accept("case")) throw unexpected("`case` or `invariant`", {"case", "invariant"});
      Name id = word("the case's name");
      std::string title = optionalTitle();
      if (!at("{")) throw unexpected("`{`");
      // The case joins the tree before its lines are read, so that their errors survive when the parser gives up.
      CaseDecl& decl = plan.cases.emplace_back(CaseDecl{std::move(id), std::move(title)});
      braces(";", [&] { line(decl); });
    });
  }

 private:
  void sharedLine(PlanLines& lines) {
    if (accept("for")) return loop(lines, [&] { sharedLine(lines); });
    if (!at("invariant"))
      throw unexpected("`invariant`, since a loop outside a case holds nothing else", {"invariant"});
    lines.lines.emplace_back(parseInvariant(*this)).loop = loop_;
  }

  void loop(PlanLines& lines, const std::function<void()>& item) {
    LoopDecl decl{.outer = loop_};
    loopHead(decl.counter, decl.from, decl.to);
    if (!at("{")) throw unexpected("`{`");
    const Index outer = std::exchange(loop_, sizeOf(lines.loops));
    lines.loops.push_back(std::move(decl));
    try {
      braces(";", item);
    } catch (const SourceError&) {
      loop_ = outer;
      throw;
    }
    loop_ = outer;
  }

  void line(CaseDecl& decl) {
    if (accept("keyframe")) return keyframe(decl);
    if (accept("set")) return setting(decl);
    if (accept("allow")) return allowance(decl);
    if (accept("for")) return loop(decl.body, [&] { line(decl); });
    if (at("invariant")) return sharedLine(decl.body);
    const std::vector<std::string> keywords{"at", "within", "from", "whenever", "every"};
    const auto timing = std::ranges::find(keywords, peek().text);
    if (timing == keywords.end()) {
      throw unexpected("`at`, `within`, `from`, `whenever`, `every`, `invariant`, `for`, `set`, `keyframe` or `allow`",
                       {kCaseKeywords.begin(), kCaseKeywords.end()});
    }
    LineDecl& line = decl.body.lines.emplace_back();
    line.timing = static_cast<LineDecl::Timing>(timing - keywords.begin());
    line.loop = loop_;
    const Span start = peek().span;
    try {
      line.isReaction() ? reaction(line) : timedLine(line);
      line.span = since(start);
    } catch (const SourceError& error) {
      line.syntaxError = error;
      throw SourceError::alreadyReported();
    }
  }

  void timedLine(LineDecl& line) {
    take();
    times(line);
    if (line.timing == LineDecl::Timing::At) {
      accept("do") ? action(line) : expectation(line, "`do` or `expect`");
    } else {
      expectation(line, "`expect`");
    }
    if (line.timing == LineDecl::Timing::From && line.kind == LineDecl::Kind::Expect) {
      throw SourceError(line.codeSpan, "say what holds in the window; write `always:` or `never:` before this");
    }
  }

  void reaction(LineDecl& line) {
    const Index offset = take().span.end;
    if (line.timing == LineDecl::Timing::Whenever) {
      const Span trigger = takeCode(*this, offset, "a condition", {"after", "do", "expect"});
      line.trigger = parsePythonExpression(sources(), trigger, PythonText::InModel);
    }
    if (line.timing == LineDecl::Timing::Every || accept("after")) times(line);
    if (at("expect"))
      throw SourceError(peek().span, "this line can only `do`; for what must always hold, write an `invariant`");
    expect("do");
    action(line);
  }

  void times(LineDecl& line) {
    const Span first = peek().span;
    line.times.push_back(headExpression());
    if (line.timing == LineDecl::Timing::From) {
      expect("to", "and the window's end");
      line.times.push_back(headExpression());
    }
    line.timesSpan = since(first);
  }

  void keyframe(CaseDecl& decl) {
    Name name = word("the keyframe's name");
    if (decl.keyframe) throw SourceError(name.span, "a case starts from one keyframe; keep one");
    decl.keyframe = std::move(name);
    endLine("the keyframe's name");
  }

  void allowance(CaseDecl& decl) {
    if (!at("unsimulated") && !at("deadline"))
      throw unexpected("`unsimulated` or `deadline`", {"unsimulated", "deadline"});
    (take().is("deadline") ? decl.allowsMisses : decl.allowsUnsimulated) = true;
  }

  void setting(CaseDecl& decl) {
    Expr target = path("what to set");
    decl.body.settings.push_back({std::move(target), codeAfter("=", "a value"), loop_});
  }

  void action(LineDecl& line) {
    if (peekAfter(peek()).is("(")) {
      line.kind = LineDecl::Kind::Call;
      std::vector<std::string> calls{"send", "push"};
      calls.insert(calls.end(), kFaultNames.begin(), kFaultNames.end());
      if (std::ranges::count(calls, peek().text) == 0)
        throw unexpected("`send`, `push`, a fault such as `crash`, or an assignment", calls);
      return code(line, takeCode(*this, peek().span.begin, "a call"));
    }
    if ((at("send") || at("push")) && peekAfter(peek()).kind == TokenKind::Name) {
      throw SourceError(peek().span, "in a test plan, write send(part.port, MSG(field=value)) or push(part.name, 5)");
    }
    if (std::ranges::count(kFaultNames, peek().text) > 0 && peekAfter(peek()).kind == TokenKind::Name)
      throw SourceError(peek().span, concat("in a test plan, write ", peek().text, "(…), with brackets"));
    line.kind = LineDecl::Kind::Assign;
    line.target = path("`part.var = value`, `send(…)` or `push(…)`");
    constexpr std::array<std::pair<std::string_view, Operator>, 5> kUpdates{{{"+=", Operator::Add},
                                                                             {"-=", Operator::Subtract},
                                                                             {"*=", Operator::Multiply},
                                                                             {"/=", Operator::TrueDivide},
                                                                             {"%=", Operator::Modulo}}};
    for (const auto& [symbol, op] : kUpdates) {
      if (at(symbol)) line.op = op;
    }
    code(line, codeAfter(line.op ? peek().text : "=", "a value"));
  }

  void expectation(LineDecl& line, std::string_view wanted) {
    if (!at("expect")) throw unexpected(wanted, {"do", "expect"});
    const Token word = peekAfter(peek());
    if (!peekAfter(word).is(":")) return code(line, codeAfter("expect", "a condition"));
    take();
    if (!at("never") && !at("always")) throw unexpected("`never:`, `always:` or a condition", {"never", "always"});
    line.kind = take().is("never") ? LineDecl::Kind::ExpectNever : LineDecl::Kind::ExpectAlways;
    code(line, codeAfter(":", "a condition"));
  }

  Span codeAfter(std::string_view symbol, std::string_view what) {
    const Index offset = peek().span.end;
    expect(symbol);
    return takeCode(*this, offset, what);
  }

  void code(LineDecl& line, const Span& span) {
    line.codeSpan = span;
    line.code = parsePythonExpression(sources(), span, PythonText::InModel);
  }

  Index loop_ = kNone;
};

}  // namespace

LineDecl parseInvariant(Parser& parser) {
  LineDecl line{.timing = LineDecl::Timing::Throughout, .kind = LineDecl::Kind::ExpectAlways};
  const Span start = parser.take().span;
  line.name = parser.word("the invariant's name, as in `invariant one-leader: …`");
  const Index offset = parser.peek().span.end;
  parser.expect(":", "after the invariant's name");
  line.codeSpan = takeCode(parser, offset, "a condition");
  line.code = parsePythonExpression(parser.sources(), line.codeSpan, PythonText::InModel);
  line.span = parser.since(start);
  return line;
}

TestPlanDecl parseTestPlan(Parser& parser) {
  parser.word("`test-plan`");
  TestPlanDecl plan;
  plan.name = parser.word("the plan's name");
  plan.title = parser.optionalTitle();
  // The block's end is found first, so that no slip inside it can run on into the rest of the file.
  const Span contents = parser.rawBlock();
  plan.diagnostics.collect([&](Diagnostics& own) { PlanParser(parser, own, contents).parse(plan); });
  return plan;
}

}  // namespace arche
