// The declarations of a model, as written. Bodies and guards stay text until their language is known.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/syntax/body_tree.h"
#include "engine/syntax/held_diagnostics.h"
#include "engine/syntax/plans/plan_tree.h"

namespace arche {

struct Property {
  Name name;
  Expr value;
};
using Properties = std::vector<Property>;

enum class Language : std::uint8_t { Arche, Python, TypeScript };

struct Body {
  Language language = Language::Arche;
  Span code;  // between the fences
  Span opening;
};

struct Named {
  Name name;
  std::string title;
};

struct ConstDecl : Named {
  std::optional<TypeExpr> type;
  Expr value;
};

struct EnumDecl : Named {
  std::vector<Name> values;
  std::vector<std::optional<Expr>> numbers;  // beside them
};

struct FieldDecl : Named {
  TypeExpr type;
  Properties properties;
};

struct RecordDecl : Named {
  bool isMessage = false;
  std::vector<FieldDecl> fields;
};

struct ConnectorDecl : Named {
  std::vector<Name> potentials;
  std::vector<Name> flows;
};

struct VariableDecl : Named {
  VariableKind kind = VariableKind::Var;
  bool isSource = false;
  bool isPersistent = false;
  std::optional<TypeExpr> type;
  std::optional<Expr> value;
  const VariableDecl* original = nullptr;  // the base's, when this gives it a new default
};

struct StatisticDecl : Named {
  std::optional<Expr> averaged;  // over time
};

struct HandlerDecl {
  Name message;
  Name function;
};

struct PortDecl : Named {
  bool isInput = false;
  std::optional<Expr> length;
  std::vector<Name> sends;
  std::vector<Name> receives;
  std::vector<HandlerDecl> handlers;
  std::optional<Body> onReceive;
  Properties properties;
};

struct PhysicalPortDecl : Named {
  Name connector;
};

struct DelegationDecl : Named {
  Expr target;
  Properties properties;
};

struct FunctionDecl : Named {
  std::vector<FieldDecl> parameters;
  std::optional<TypeExpr> result;
  Properties properties;
  Body body;
  const FunctionDecl* original = nullptr;  // the base's, when this overrides it
};

struct TableDecl : Named {
  Properties properties;
  Index file = kNone;  // the source that its `file` names, once that is read
};

struct PartDecl : Named {
  std::optional<Expr> length;
  Name component;
  Properties properties;
};

// A link, a physical join, or a loop over more of them.
struct WireDecl {
  enum class Kind : std::uint8_t { Link, Join, Loop };

  Kind kind = Kind::Link;
  Span span;
  Expr from;  // a loop's bounds
  Expr to;
  Properties properties;
  Name counter;
  std::vector<WireDecl> body;
};

struct Assignment {
  Expr left;
  Expr right;
};

// `left = right`; or, with a counter, `for counter in left..right { body }`.
struct EquationDecl {
  Expr left;
  Expr right;
  std::optional<Name> counter;
  std::vector<EquationDecl> body;
};

struct KeyframeDecl : Named {
  std::vector<Assignment> settings;
};

struct TransitionDecl {
  Span span;
  Name source;  // a path such as `Busy.Load`, or `*`
  std::optional<Name> target;
  std::optional<Name> trigger;
  bool triggerIsQuoted = false;
  bool defers = false;  // it is a `defer` of its trigger, in the state that holds it
  std::optional<Span> when;
  std::optional<Span> guard;
  std::optional<Body> action;
};

// A machine is the state that holds all the others.
struct StateDecl : Named {
  StateKind kind = StateKind::Leaf;  // never Compound: that follows from having children
  bool isFinal = false;
  std::optional<Name> initial;
  std::optional<Body> onEnter;
  std::optional<Body> onExit;
  std::vector<StateDecl> children;
  std::vector<TransitionDecl> transitions;
};

// `part.port.field <- "device".aspect[element]`, or with `->` for an actuator.
struct BindingDecl {
  Expr target;
  bool isSensor = false;
  std::string device;
  std::string aspect;
  std::optional<Expr> element;
};

struct PlantDecl {
  Span keyword;
  bool isWebots = false;
  Name file;
  std::optional<Expr> period;
  std::vector<BindingDecl> bindings;
  HeldDiagnostics diagnostics;
};

struct PlatformDecl;
struct LoadedFmu;

struct ComponentDecl : Named {
  ComponentKind kind = ComponentKind::Component;
  Span span;
  std::optional<Name> base;  // what it extends
  std::vector<VariableDecl> variables;
  std::vector<PortDecl> ports;
  std::vector<PhysicalPortDecl> physicalPorts;
  std::vector<DelegationDecl> delegations;
  std::vector<StatisticDecl> statistics;
  std::vector<Named> locks;
  std::vector<FunctionDecl> functions;
  std::vector<PartDecl> parts;
  std::vector<WireDecl> wires;
  std::optional<StateDecl> machine;
  std::vector<EquationDecl> equations;
  std::vector<EquationDecl> initialEquations;
  std::vector<KeyframeDecl> keyframes;
  std::vector<LineDecl> invariants;
  std::optional<Properties> solver;
  std::optional<PlantDecl> plant;
  std::optional<Name> symbol;
  const PlatformDecl* fmuBlock = nullptr;  // that declares it
  // The language of its first body that is not `arche`, which its guards may use.
  Language guardLanguage = Language::Arche;
  // Once it is merged with its base: each name that it declares again, and where that was first declared.
  std::vector<std::pair<Name, Span>> redeclared;
};

struct FrameDecl {
  Name message;
  Properties properties;
};

// A block of a platform, a thread, or a loop over more of them.
struct PlatformDecl {
  enum class Kind : std::uint8_t { Cpu, Bus, Memory, Fault, Fmu, Thread, Loop };

  Kind kind = Kind::Thread;
  Span keyword;
  Name name;  // a loop's counter; a block may have none
  std::string title;
  std::optional<Expr> index;
  Properties properties;
  std::vector<FrameDecl> frames;
  HeldDiagnostics diagnostics;  // of a block's contents
  Expr from;                    // a loop's bounds
  Expr to;
  std::vector<PlatformDecl> body;
  std::shared_ptr<const LoadedFmu> fmu;  // what an `fmu` block names, once that is read
};

struct DeploymentDecl : Named {
  bool isActive = false;
  Name system;
  std::vector<PlatformDecl> members;
};

struct TestPlanDecl : Named {
  std::vector<CaseDecl> cases;
  PlanLines invariants;
  HeldDiagnostics diagnostics;
};

struct ImportDecl {
  Name path;
  bool isStandard = false;
  std::optional<Name> alias;
  Index file = kNone;  // once that is read
};

struct SimulationDecl {
  Span keyword;
  Properties properties;
};

// What syntax errors have kept out of a file's tree.
struct Damage {
  std::vector<Span> skipped;       // the members and declarations that are left out
  std::vector<Span> declarations;  // the top-level declarations that those are, or are in
  bool lacksText = false;          // the rest of the file, or something that it imports, was never parsed
};

struct FileTree {
  Index file = kNone;
  std::string library;                     // `electrical` for std.electrical; empty for a user's file
  bool isData = false;                     // it is a table's or an FMU's, and declares nothing
  const PlatformDecl* fmuBlock = nullptr;  // that names it
  std::vector<ImportDecl> imports;
  std::vector<ConstDecl> constants;
  std::vector<EnumDecl> enums;
  std::vector<RecordDecl> records;
  std::vector<ConnectorDecl> connectors;
  std::vector<TableDecl> tables;
  std::vector<FunctionDecl> functions;
  std::vector<ComponentDecl> components;
  std::vector<DeploymentDecl> deployments;
  std::vector<TestPlanDecl> testPlans;
  std::vector<SimulationDecl> simulations;
  std::vector<PlatformDecl> blocks;
  Damage damage;
};

}  // namespace arche
