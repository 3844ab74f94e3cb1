// Inherited members keep their spans, so their names are still looked up from the file or library that they stand in.
#include "engine/check/inheritance.h"

#include <map>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {
namespace {

std::string_view nounFor(const VariableDecl& variable) {
  switch (variable.kind) {
    case VariableKind::Param:
      return "a param";
    case VariableKind::Var:
      return "a var";
    case VariableKind::InSignal:
      return "an input signal";
    case VariableKind::OutSignal:
      return "an output signal";
    default:
      return "a quantity";
  }
}

template <typename Item>
void appendAll(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

void gatherNames(const Expr& expr, std::vector<std::string_view>& names) {
  const bool isOnSelf = expr.kind == ExprKind::Member && expr.operands[0].isName("self");
  if (expr.kind == ExprKind::Name || isOnSelf) names.emplace_back(expr.name.text);
  for (const Expr& operand : expr.operands) gatherNames(operand, names);
}

// Adds a component's own members to a copy of its base.
class Merger {
 public:
  Merger(const ComponentDecl& base, const ComponentDecl& own, const Sources& sources, Diagnostics& diagnostics)
      : base_(base), own_(own), sources_(sources), diagnostics_(diagnostics), whole_(base) {
    for (Index i = 0; i < base.variables.size(); ++i)
      inherited_.emplace(base.variables[i].name.text,
                         Inherited{base.variables[i].name.span, nounFor(base.variables[i]), i});
    noteInherited(base.ports, "a port");
    noteInherited(base.physicalPorts, "a port");
    noteInherited(base.delegations, "a port");
    noteInherited(base.parts, "a part");
    noteInherited(base.statistics, "a statistic");
    noteInherited(base.locks, "a lock");
  }

  ComponentDecl merge() {
    static_cast<Named&>(whole_) = own_;
    whole_.kind = own_.kind;
    whole_.span = own_.span;
    whole_.base = own_.base;
    whole_.redeclared.clear();
    addVariables();
    addFunctions();
    addNew(whole_.ports, own_.ports);
    addNew(whole_.physicalPorts, own_.physicalPorts);
    addNew(whole_.delegations, own_.delegations);
    addNew(whole_.parts, own_.parts);
    addNew(whole_.statistics, own_.statistics);
    addNew(whole_.locks, own_.locks);
    appendAll(whole_.wires, own_.wires);
    appendAll(whole_.invariants, own_.invariants);
    appendAll(whole_.equations, own_.equations);
    appendAll(whole_.initialEquations, own_.initialEquations);
    whole_.keyframes = own_.keyframes;
    whole_.plant = own_.plant;
    if (own_.solver) whole_.solver = own_.solver;
    if (own_.symbol) whole_.symbol = own_.symbol;
    addMachine();
    return std::move(whole_);
  }

 private:
  struct Inherited {
    Span span;
    std::string_view noun;
    Index variable = kNone;
  };

  template <typename Decl>
  void noteInherited(const std::vector<Decl>& list, std::string_view noun) {
    for (const Decl& decl : list) inherited_.emplace(decl.name.text, Inherited{decl.name.span, noun});
  }

  void refuseClash(const Name& name, const Inherited& first) {
    diagnostics_.error(
        name.span, concat('`', name.text, "` is already ", first.noun, " of ", base_.name.text, ", at ",
                          sources_.name(first.span.file), ':', sources_.place(first.span.file, first.span.begin).line,
                          "; remove this to inherit that one, or rename it"));
  }

  template <typename Decl>
  void addNew(std::vector<Decl>& list, const std::vector<Decl>& more) {
    for (const Decl& decl : more) {
      const auto found = inherited_.find(decl.name.text);
      found == inherited_.end() ? list.push_back(decl) : refuseClash(decl.name, found->second);
    }
  }

  // The name stays the base's, so that an editor takes the two for one.
  template <typename Decl>
  void redeclare(Decl& merged, const Decl& inherited, const Decl& again) {
    whole_.redeclared.emplace_back(again.name, inherited.name.span);
    merged = again;
    merged.name = inherited.name;
    if (merged.title.empty()) merged.title = inherited.title;
    merged.original = inherited.original != nullptr ? inherited.original : &inherited;
  }

  void addVariables() {
    // Beside the variables: how many of them were declared before each one's value was written.
    std::vector<Index> visible(base_.variables.size());
    for (Index i = 0; i < visible.size(); ++i) visible[i] = i;
    std::map<Index, Span> given;
    for (const VariableDecl& variable : own_.variables) {
      const auto found = inherited_.find(variable.name.text);
      if (found == inherited_.end()) {
        visible.push_back(sizeOf(visible));
        whole_.variables.push_back(variable);
        continue;
      }
      const Index index = found->second.variable;
      if (index == kNone || base_.variables[index].kind != variable.kind) {
        refuseClash(variable.name, found->second);
      } else if (const auto [first, isNew] = given.emplace(index, variable.name.span); !isNew) {
        diagnostics_.error(variable.name.span, alreadyDeclared(sources_, variable.name.text, first->second));
      } else {
        const VariableDecl& inherited = base_.variables[index];
        VariableDecl& merged = whole_.variables[index];
        redeclare(merged, inherited, variable);
        merged.isSource = merged.isSource || inherited.isSource;
        merged.isPersistent = merged.isPersistent || inherited.isPersistent;
        if (merged.value) visible[index] = sizeOf(visible);
        if (!merged.value) merged.value = inherited.value;
      }
    }
    if (!given.empty()) orderVariables(visible);
  }

  // First values are worked out in order, and a new default may read what was declared after the variable itself. So
  // each variable goes behind those that it reads.
  void orderVariables(const std::vector<Index>& visible) {
    const std::vector<VariableDecl> written = std::exchange(whole_.variables, {});
    std::map<std::string_view, Index> positions;
    for (Index i = 0; i < written.size(); ++i) positions.emplace(written[i].name.text, i);

    std::vector<bool> isMet(written.size());
    std::vector<std::pair<Index, std::vector<std::string_view>>> open;  // each with the names that it has yet to follow
    const auto meet = [&](Index variable) {
      if (isMet[variable]) return;
      isMet[variable] = true;
      open.push_back({variable, {}});
      if (written[variable].value) gatherNames(*written[variable].value, open.back().second);
    };
    for (Index next = 0; next < written.size(); ++next) {
      for (meet(next); !open.empty();) {
        auto& [variable, names] = open.back();
        if (names.empty()) {
          whole_.variables.push_back(written[variable]);
          open.pop_back();
          continue;
        }
        const auto read = positions.find(names.back());
        names.pop_back();
        if (read != positions.end() && read->second < visible[variable]) meet(read->second);
      }
    }
  }

  void addFunctions() {
    std::map<std::string_view, Index> overridable;
    for (Index i = 0; i < base_.functions.size(); ++i) overridable.emplace(base_.functions[i].name.text, i);
    for (const FunctionDecl& function : own_.functions) {
      // A second of the name is added, and the compiler refuses it as it does any other.
      const auto found = overridable.extract(function.name.text);
      if (found.empty()) {
        whole_.functions.push_back(function);
      } else {
        redeclare(whole_.functions[found.mapped()], base_.functions[found.mapped()], function);
      }
    }
  }

  // Guards keep the language of the component that they are written in.
  void addMachine() {
    if (!own_.machine) return;
    if (base_.machine) {
      return diagnostics_.error(own_.machine->name.span, concat(base_.name.text,
                                                                " already has a `states` block, and a component has "
                                                                "only one; move one of them into a part"));
    }
    whole_.machine = own_.machine;
    whole_.guardLanguage = own_.guardLanguage;
  }

  const ComponentDecl& base_;
  const ComponentDecl& own_;
  const Sources& sources_;
  Diagnostics& diagnostics_;
  ComponentDecl whole_;
  std::map<std::string_view, Inherited> inherited_;
};

class BaseFinder {
 public:
  BaseFinder(Declarations& declared, std::deque<ComponentDecl>& merged, const Sources& sources,
             Diagnostics& diagnostics)
      : declared_(declared),
        merged_(merged),
        sources_(sources),
        diagnostics_(diagnostics),
        rows_(declared.components.size()) {}

  // Merges the row, after its base. Says whether all its bases were found.
  bool resolve(Index row, Index depth = 0) {
    if (rows_[row].progress == Progress::Pending) {
      rows_[row].progress = Progress::UnderWay;
      rows_[row].progress = diagnostics_.attempt([&] { merge(row, depth); }) ? Progress::Done : Progress::Failed;
    }
    return rows_[row].progress == Progress::Done;
  }

 private:
  enum class Progress : std::uint8_t { Pending, UnderWay, Done, Failed };
  struct Row {
    Progress progress = Progress::Pending;
    std::size_t bytes = 0;  // of its text, with that of its bases
  };

  void merge(Index row, Index depth) {
    const ComponentDecl& own = *declared_.components[row];
    rows_[row].bytes = own.span.end - own.span.begin;
    if (!own.base) return;
    const Name& name = *own.base;
    const Index base = baseOf(own);
    if (rows_[base].progress == Progress::UnderWay) throw cycle(own, base == row);
    if (depth >= limits::kNesting)
      diagnostics_.fatal(name.span,
                         concat("components extend each other more than ", limits::kNesting, " levels deep"));
    if (!resolve(base, depth + 1)) throw SourceError::alreadyReported();

    rows_[row].bytes += rows_[base].bytes;
    copiedBytes_ += rows_[base].bytes;
    if (copiedBytes_ > limits::kFileBytes) {
      diagnostics_.fatal(name.span, concat("with this, components inherit more than ", limits::kFileBytes >> 20U,
                                           " MB of text in all; make the base a part instead"));
    }
    declared_.components[row] =
        &merged_.emplace_back(Merger(*declared_.components[base], own, sources_, diagnostics_).merge());
  }

  [[nodiscard]] Index baseOf(const ComponentDecl& own) const {
    const Name& name = *own.base;
    const Index base = declared_.find(Namespace::Component, name);
    if (own.kind == ComponentKind::System || (base == kNone && declared_.find(Namespace::System, name) != kNone)) {
      throw SourceError(name.span, concat("a system neither extends nor is extended; make ", name.text, " a part of ",
                                          own.name.text));
    }
    if (base == kNone) {
      const std::string cure = suggestion(name.text, declared_.names(Namespace::Component));
      throw SourceError(name.span, withCure(concat("there is no component `", name.text, '`'), cure));
    }
    if (declared_.components[base]->fmuBlock != nullptr)
      throw SourceError(name.span, concat("an FMU is not extended; make ", name.text, " a part of ", own.name.text));
    const ComponentKind kind = declared_.components[base]->kind;
    if (kind != ComponentKind::Component && kind != own.kind) {
      const std::string_view keyword = kind == ComponentKind::Sensor ? "sensor" : "actuator";
      throw SourceError(name.span,
                        concat(name.text, " is declared with `", keyword, "`, and so is whatever extends it; write `",
                               keyword, ' ', own.name.text, '`'));
    }
    return base;
  }

  static SourceError cycle(const ComponentDecl& own, bool isDirect) {
    const Name& name = *own.base;
    if (!isDirect)
      return {name.span, concat(own.name.text, " extends itself, by way of ", name.text, "; break the cycle")};
    return {name.span, concat(own.name.text, " extends itself; for a library's component of that name, write the ",
                              "library before it, as in `electrical.", own.name.text, '`')};
  }

  Declarations& declared_;
  std::deque<ComponentDecl>& merged_;
  const Sources& sources_;
  Diagnostics& diagnostics_;
  std::vector<Row> rows_;
  std::size_t copiedBytes_ = 0;
};

}  // namespace

void mergeWithBases(Declarations& declared, std::deque<ComponentDecl>& merged, const Sources& sources,
                    Diagnostics& diagnostics) {
  BaseFinder finder(declared, merged, sources, diagnostics);
  bool isWhole = true;
  for (Index row = 0; row < declared.components.size(); ++row) isWhole = finder.resolve(row) && isWhole;
  if (!isWhole) throw GiveUp{};
}

}  // namespace arche
