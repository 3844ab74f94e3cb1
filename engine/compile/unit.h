// The compiler's workspace: the Program so far, and what has been worked out about each declaration. It only reads the
// checked model, and its own tables link by index, so a copy of it is a compilation that can go on by itself.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "engine/check/checked_model.h"
#include "engine/program/program.h"

namespace arche {

// Declarations come in any order, so each is worked out when it is first needed.
enum class Resolution : std::uint8_t { Pending, UnderWay, Done, Failed };

struct Constant {
  Index type = kNone;
  std::vector<Slot> slots;
  const Expr* slip = nullptr;  // see code/slips.h
};

// Beside `Declarations::constants`.
struct ConstantInfo {
  const ConstDecl* decl = nullptr;
  Resolution resolution = Resolution::Pending;
  Constant value;
};

// An enum, a record or a message. Beside `Declarations::types`.
struct TypeInfo {
  const DeclaredType* decl = nullptr;
  Resolution resolution = Resolution::Pending;
  Index type = kNone;
  Index message = kNone;
};

// A table or a top-level function. Beside `Declarations::callables`.
struct CallableInfo {
  const DeclaredCallable* decl = nullptr;
  Resolution resolution = Resolution::Pending;
  Index row = kNone;  // among the Program's tables or its functions
};

// What a body may do that some of its callers cannot allow.
enum class Effect : std::uint8_t {
  Waits,
  WaitsInScript,
  Receives,
  Consumes,
  Goes,
  ReadsClock,
  ReadsNetwork,
  ReadsNetworkInScript
};

// Beside `Program::functions`.
struct FunctionInfo {
  const FunctionDecl* decl = nullptr;  // of a `fn`
  std::vector<Field> parameters;       // their offsets are in the frame
  Index result = kNone;
  Index signatureSize = 0;
  std::vector<std::pair<Index, Span>> calls;
  std::map<Effect, Span> effects;  // its own, with the first place of each
  std::vector<Index> handles;      // the messages that it is the handler of
};

namespace typescript {
struct Translated;
}

// A body in TypeScript. Until it has been decided, it is not plain and has no reason for that.
struct ScriptBody {
  Index function = kNone;
  Index component = kNone;
  std::shared_ptr<const typescript::Translated> translated;
  bool isPlain = false;
  bool maySuspend = false;  // if it is plain
  std::string whyNotPlain;
  Span notPlainAt;
};

struct Member {
  enum class Kind : std::uint8_t { Variable, Port, PhysicalPort, Delegation, Part, Statistic, Lock, Broken };

  Kind kind = Kind::Broken;
  Index index = kNone;  // among the component's variables or ports, or the declarations of its kind
  Span span;
};

// Beside `Program::components`.
struct ComponentInfo {
  const ComponentDecl* decl = nullptr;
  Index index = kNone;
  Index row = kNone;  // of its declaration; not `index` in a copy for other array lengths
  std::unordered_map<std::string, Member> members;
  std::map<std::string, Index, std::less<>> functions;
  std::vector<const VariableDecl*> variables;  // beside the component's; null for a connector's
  std::vector<bool> feedsNetwork;              // likewise: equations read it
  std::vector<bool> isUnderDer;                // likewise: its equations differentiate it
  std::vector<const PortDecl*> ports;          // beside the component's
  std::vector<Index> connectors;               // beside the declaration's physical ports
  std::vector<Index> partComponents;           // beside the declaration's parts; kNone after an error
  std::vector<Index> unsimulated;
  bool takesTime = false;                // it has a `wcet` or a `consume`
  std::vector<const StateDecl*> states;  // beside the machine's

  std::vector<FunctionInfo> conditions;  // of its `wait until`s, for their calls and effects
  // See components/sized_copies.h: the lengths that read params, their values here by their places, and beside the
  // variables, whether it is a param that has to wait for those.
  std::vector<Expr> sizes;
  std::map<std::pair<Index, Index>, Slot> lengths;
  std::vector<bool> followsSizes;

  // Only `Unit::noPart` is not.
  [[nodiscard]] bool isComponent() const { return index != kNone; }
  [[nodiscard]] const Member* member(const std::string& name) const {
    const auto found = members.find(name);
    return found == members.end() ? nullptr : &found->second;
  }
  [[nodiscard]] std::vector<std::string> functionNames() const;
  // In the order written.
  [[nodiscard]] std::vector<std::string> memberNames(std::initializer_list<Member::Kind> kinds) const;
};

struct Unit {
  explicit Unit(const CheckedModel& model);

  const std::deque<FileTree>& files;
  const Declarations& declared;
  Sources sources;  // the model's, and then the text of each setting
  Diagnostics diagnostics;
  Program program;

  // Where the uses of names are noted, while a Model is being made; null after that.
  NameIndex::Builder* nameIndex = nullptr;

  // Set it before a system is built, to get an account of its network here.
  std::optional<std::string> networkReport;

  // The signed and the unsigned one, added when Python first needs them.
  std::array<Index, 2> pythonLongTypes{kNone, kNone};

  // What building the system did with first values: see system/param_uses.h. A variable is its part's data and its row.
  using BuiltVariable = std::pair<Index, Index>;
  std::set<BuiltVariable> firstValuesRead;
  std::map<BuiltVariable, BuiltVariable> firstValueSources;  // of those that are plain copies

  std::size_t tablePoints = 0;
  // By the declared component and then the lengths that read its params.
  std::map<std::vector<Slot>, Index> sizedCopies;
  // Linking makes the Program's script of those that need it.
  std::vector<ScriptBody> scriptBodies;

  std::deque<ConstantInfo> constants;
  std::deque<TypeInfo> types;
  std::deque<CallableInfo> callables;
  std::deque<ComponentInfo> components;
  // What a top-level function has for its component: no members, and no row in the Program.
  ComponentInfo noPart;
  std::deque<FunctionInfo> functions;

  [[nodiscard]] const Type& type(Index index) const { return program.types[index]; }
  // Of an array, however many dimensions it has; any other type is its own.
  [[nodiscard]] Index innermostType(Index index) const {
    return type(index).kind == TypeKind::Array ? innermostType(type(index).element) : index;
  }
  [[nodiscard]] bool holdsList(Index index) const { return typeFacts_[index].holdsList; }
  // kNone unless it is a message's.
  [[nodiscard]] Index messageOf(Index type) const;
  [[nodiscard]] const Component& component(const ComponentInfo& info) const { return program.components[info.index]; }
  Component& component(const ComponentInfo& info) { return program.components[info.index]; }
  // The standard library that the text is in, or nothing.
  [[nodiscard]] std::string_view libraryOf(const Span& span) const { return declared.libraryOf(span); }

  // These give the row of `declared`, the field or the enum's value that a name means, or kNone; and note the use.
  [[nodiscard]] Index find(Namespace space, const Name& name) const;
  [[nodiscard]] Index findField(Index record, const Name& name) const;
  [[nodiscard]] Index findValue(Index enumeration, const Name& name) const;
  // For asking whether a name might be a field, which is no use of it yet.
  [[nodiscard]] Index fieldNamed(Index record, std::string_view name) const;

  // For the names that are looked up elsewhere.
  void noteUse(const Name& use, const Span& declaration) const;
  void noteCall(const Name& use, Index function) const;
  void noteLocal(const Name& name) const;
  void noteLocalType(const Span& name, Index type) const;

  // These add a row to one of the Program's tables, unless it is there already.
  Index place(const Span& span);
  [[nodiscard]] Span spanOf(Index place) const { return placeSpans_[place]; }
  Index string(const std::string& text);
  Operand constant(std::span<const Slot> slots);
  Index arrayType(Index element, Slot length, const Span& span);
  Index listType(Index element, Slot capacity, const Span& span);
  // Python's. The type of None is an enum with that one value.
  Index tupleType(const std::vector<Index>& elements, const Span& span);
  Index noneType();
  // Lists something as not simulated, in systems that use `owner`; with no owner, the caller lists it.
  Index unsimulated(ComponentInfo* owner, const Span& span, std::string text);
  // The same, for something that is simulated when the platform is on.
  Index platformThing(ComponentInfo* owner, const Span& span, std::string text);

  // Throws when the type is too large or too deep.
  Index addType(Type added, const Span& span, const DeclaredType* declaration = nullptr);

  // Counts one level of the compiler's own recursion for as long as it lives.
  class Deeper {
   public:
    Deeper(Unit& unit, const Span& span, Index levels = 1);
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper() { unit_.depth_ -= levels_; }

   private:
    Unit& unit_;
    Index levels_;
  };

 private:
  Index sequenceType(TypeKind kind, Index element, Slot length, const Span& span);
  [[nodiscard]] Index positionIn(Index type, TypeKind kind, std::string_view name) const;

  std::map<std::pair<Index, Index>, Index> places_;
  std::vector<Span> placeSpans_;  // beside the Program's places
  std::unordered_map<std::string, Index> strings_;
  std::map<std::vector<Slot>, Index> pool_;
  std::map<std::tuple<TypeKind, Index, Slot>, Index> sequenceTypes_;
  std::map<std::vector<Index>, Index> tupleTypes_;
  Index noneType_ = kNone;
  std::map<std::pair<Index, Index>, Index> unsimulatedAt_;  // by place and owner
  struct TypeFacts {
    Index depth = 0;
    bool holdsList = false;
    const DeclaredType* declaration = nullptr;
  };
  std::vector<TypeFacts> typeFacts_;  // beside the Program's types
  Index depth_ = 0;
};

}  // namespace arche
