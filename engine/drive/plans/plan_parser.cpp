#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/compile/code/constants.h"
#include "engine/drive/plans/code_extent.h"
#include "engine/drive/plans/plan_tree.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

class PlanParser : Parser {
 public:
  PlanParser(Unit& unit, const TestPlanDecl& plan, std::vector<CaseDecl>& cases)
      : Parser(unit.sources, unit.diagnostics, plan.contents), unit_(unit), plan_(plan), cases_(cases) {}

  void parse() {
    items(";", [this] { testCase(); });
  }

 private:
  void testCase() {
    if (!accept("case")) throw unexpected("`case`", {"case"});
    CaseDecl decl;
    decl.plan = plan_.name.text;
    decl.name = word("the case's name");
    decl.title = optionalTitle();
    lastAt_ = 0;
    braces(";", [&] { line(decl); });
    const auto isNamesake = [&](const CaseDecl& other) {
      return other.plan == decl.plan && other.name.text == decl.name.text &&
             other.name.span.file == decl.name.span.file;
    };
    if (std::ranges::any_of(cases_, isNamesake)) {
      throw SourceError(decl.name.span, concat(decl.plan, " already has a case ", decl.name.text, "; rename one"));
    }
    cases_.push_back(std::move(decl));
  }

  void line(CaseDecl& decl) {
    const Span first = peek().span;
    if (accept("keyframe")) return keyframe(decl);
    if (accept("set")) return setting(decl);
    if (accept("allow")) return allowance(decl);
    LineDecl line;
    if (accept("at")) {
      line.isAt = true;
      lastAt_ = line.from = line.to = time();
      accept("do") ? action(line) : expectation(line, "`do` or `expect`");
    } else if (accept("within")) {
      line.expectation = Expectation::Within;
      line.from = lastAt_;
      line.to = later(lastAt_, time());
      expectation(line, "`expect`");
    } else if (accept("from")) {
      window(line);
    } else {
      throw unexpected("`at`, `within`, `from`, `set`, `keyframe` or `allow`",
                       {"at", "within", "from", "set", "keyframe", "allow"});
    }
    line.span = since(first);
    if (line.to > kLongestRun) throw SourceError(line.span, "a run lasts 2^53 ns, about 104 days, at most");
    decl.lines.push_back(std::move(line));
  }

  void keyframe(CaseDecl& decl) {
    Name name = word("the keyframe's name");
    if (decl.keyframe) throw SourceError(name.span, "a case starts from one keyframe; keep one");
    decl.keyframe = std::move(name);
    endLine("the keyframe's name");
  }

  void allowance(CaseDecl& decl) {
    if (!accept("unsimulated")) throw unexpected("`unsimulated`", {"unsimulated"});
    decl.allowsUnsimulated = true;
  }

  void setting(CaseDecl& decl) {
    Expr target = path("what to set");
    decl.settings.push_back({std::move(target), codeAfter("=", "a value")});
  }

  void window(LineDecl& line) {
    const Span first = peek().span;
    line.from = time();
    expect("to", "and the window's end");
    line.to = time();
    if (line.to < line.from) throw SourceError(since(first), "this window is backwards; write its start first");
    expectation(line, "`expect`");
    if (line.expectation != Expectation::At) return;
    throw SourceError(line.codeSpan, "say what holds in the window; write `always:` or `never:` before this");
  }

  void action(LineDecl& line) {
    if (peekAfter(peek()).is("(")) {
      line.kind = LineDecl::Kind::Call;
      if (!at("send") && !at("push")) throw unexpected("`send`, `push` or an assignment", {"send", "push"});
      return code(line, takeCode(peek().span.begin, "a call"));
    }
    if ((at("send") || at("push")) && peekAfter(peek()).kind == TokenKind::Name) {
      throw SourceError(peek().span, "in a test plan, write send(part.port, MSG(field=value)) or push(part.name, 5)");
    }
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
    line.expectation = take().is("never") ? Expectation::Never : Expectation::Always;
    code(line, codeAfter(":", "a condition"));
  }

  Time time() { return Constants(unit_).duration(headExpression(), "a time"); }

  Span codeAfter(std::string_view symbol, std::string_view what) {
    const Index offset = peek().span.end;
    expect(symbol);
    return takeCode(offset, what);
  }

  Span takeCode(Index offset, std::string_view what) {
    const Span span = codeExtent(sources(), diagnostics(), {plan_.contents.file, offset, plan_.contents.end});
    if (span.begin == span.end) throw unexpected(what);
    seek(span.end);
    return span;
  }

  void code(LineDecl& line, const Span& span) {
    line.codeSpan = span;
    line.code = parsePythonExpression(sources(), span, PythonText::InModel);
  }

  Unit& unit_;
  const TestPlanDecl& plan_;
  std::vector<CaseDecl>& cases_;
  Time lastAt_ = 0;
};

}  // namespace

std::vector<CaseDecl> parseTestPlans(Model& model) {
  Unit& unit = model.unit();
  std::vector<CaseDecl> cases;
  try {
    for (const FileTree& file : unit.files) {
      for (const TestPlanDecl& plan : file.testPlans) PlanParser(unit, plan, cases).parse();
    }
  } catch (const GiveUp&) {
    cases.clear();
  }
  return cases;
}

}  // namespace arche
