// A `test-plan` block. Its lines mix two languages: the model's tokens give the keywords, times and paths, and the
// Python parser is handed each condition or value once code_extent.h has found where that ends.
#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/plans/code_extent.h"

namespace arche {
namespace {

class PlanParser : Parser {
 public:
  PlanParser(const Sources& sources, Diagnostics& diagnostics, const Span& contents)
      : Parser(sources, diagnostics, contents), contents_(contents) {}

  void parse(std::vector<CaseDecl>& cases) {
    items(";", [&] {
      if (!accept("case")) throw unexpected("`case`", {"case"});
      Name id = word("the case's name");
      std::string title = optionalTitle();
      if (!at("{")) throw unexpected("`{`");
      // The case joins the tree before its lines are read, so that their errors survive when the parser gives up.
      CaseDecl& decl = cases.emplace_back(CaseDecl{std::move(id), std::move(title)});
      braces(";", [&] { line(decl); });
    });
  }

 private:
  void line(CaseDecl& decl) {
    if (accept("keyframe")) return keyframe(decl);
    if (accept("set")) return setting(decl);
    if (accept("allow")) return allowance(decl);
    if (!at("at") && !at("within") && !at("from")) {
      throw unexpected("`at`, `within`, `from`, `set`, `keyframe` or `allow`",
                       {"at", "within", "from", "set", "keyframe", "allow"});
    }
    LineDecl& line = decl.lines.emplace_back();
    try {
      timedLine(line);
    } catch (const SourceError& error) {
      line.syntaxError = error;
      throw SourceError::alreadyReported();
    }
  }

  void timedLine(LineDecl& line) {
    const Token keyword = take();
    line.timing = keyword.is("at") ? LineDecl::Timing::At
                                   : (keyword.is("within") ? LineDecl::Timing::Within : LineDecl::Timing::From);
    times(line);
    if (line.timing == LineDecl::Timing::At) {
      accept("do") ? action(line) : expectation(line, "`do` or `expect`");
    } else {
      expectation(line, "`expect`");
    }
    if (line.timing == LineDecl::Timing::From && line.kind == LineDecl::Kind::Expect) {
      throw SourceError(line.codeSpan, "say what holds in the window; write `always:` or `never:` before this");
    }
    line.span = since(keyword.span);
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
    decl.settings.push_back({std::move(target), codeAfter("=", "a value")});
  }

  void action(LineDecl& line) {
    if (peekAfter(peek()).is("(")) {
      line.kind = LineDecl::Kind::Call;
      std::vector<std::string> calls{"send", "push"};
      calls.insert(calls.end(), kFaultNames.begin(), kFaultNames.end());
      if (std::ranges::count(calls, peek().text) == 0)
        throw unexpected("`send`, `push`, a fault such as `crash`, or an assignment", calls);
      return code(line, takeCode(peek().span.begin, "a call"));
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

  // The code starts right after `symbol`, and not at the next token, since Python may have none of the model's there.
  Span codeAfter(std::string_view symbol, std::string_view what) {
    const Index offset = peek().span.end;
    expect(symbol);
    return takeCode(offset, what);
  }

  Span takeCode(Index offset, std::string_view what) {
    const Span span = codeExtent(sources(), diagnostics(), {contents_.file, offset, contents_.end});
    if (span.begin == span.end) throw unexpected(what);
    seek(span.end);
    return span;
  }

  void code(LineDecl& line, const Span& span) {
    line.codeSpan = span;
    line.code = parsePythonExpression(sources(), span, PythonText::InModel);
  }

  Span contents_;
};

}  // namespace

TestPlanDecl parseTestPlan(Parser& parser) {
  parser.word("`test-plan`");
  TestPlanDecl plan;
  plan.name = parser.word("the plan's name");
  plan.title = parser.optionalTitle();
  // The block's end is found first, so that no slip inside it can run on into the rest of the file.
  const Span contents = parser.rawBlock();
  plan.diagnostics.collect([&](Diagnostics& own) { PlanParser(parser.sources(), own, contents).parse(plan.cases); });
  return plan;
}

}  // namespace arche
