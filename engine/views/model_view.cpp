// This is written once, when the page starts. Parts of one component share its description, which keeps it small for a
// large system.
#include "engine/views/model_view.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/base/json_writer.h"
#include "engine/drive/core/mujoco_plant.h"
#include "engine/views/defaults.h"
#include "engine/views/numbering.h"
#include "engine/views/platform_view.h"
#include "engine/views/wiring.h"

namespace arche {
namespace {

// The rest of a longer array can still be plotted by typing its name.
constexpr Index kListedElements = 16;
constexpr std::size_t kListedValues = 400;

struct ListedValue {
  std::string name;
  std::string_view kind;
  bool isDuration = false;
};

bool listensTo(const Component& component, const PortMessage& portMessage) {
  if (component.awaits) return true;
  const auto fires = [&](const Transition& transition) { return transition.message == portMessage.message; };
  return portMessage.handler != kNone || std::ranges::any_of(component.machine.transitions, fires);
}

// What an in port is meant to get: its `receives`, else what it has handlers and transitions for, else anything.
std::vector<Index> expectedMessages(const Component& component, const PortDefinition& port) {
  const bool isChoosy = port.takesAny && std::ranges::any_of(port.receives, [&](const PortMessage& portMessage) {
                          return listensTo(component, portMessage);
                        });
  std::vector<Index> messages;
  for (const PortMessage& portMessage : port.receives) {
    if (!isChoosy || listensTo(component, portMessage)) messages.push_back(portMessage.message);
  }
  return messages;
}

class ValueLister {
 public:
  ValueLister(const Program& program, Index part) : program_(program) {
    const Component& component = program.componentOf(part);
    const std::size_t prefix = program.parts[part].path.size() + 1;
    for (const NamedProbe& named : finalProbes(program, part)) {
      const bool isTime = readsDuration(program, named.probe);
      add(named.name.substr(prefix), kindOf(component, named, prefix), isTime ? Index{kDuration} : named.probe.type);
    }
    for (const Variable& variable : component.variables) {
      if (variable.kind != VariableKind::Param) continue;
      const std::string name = joinPath(program.parts[part].path, variable.name);
      add(variable.name, findNamed(program.network.sources, name) == kNone ? "param" : "source", variable.type);
    }
    for (const Variable& variable : component.variables) {
      const bool isConnector = variable.kind == VariableKind::Potential || variable.kind == VariableKind::Flow;
      if (isConnector) add(variable.name, "field", variable.type);
    }
    for (const PortDefinition& port : component.ports) addFields(component, port);
  }

  std::vector<ListedValue> values;

 private:
  static std::string_view kindOf(const Component& component, const NamedProbe& named, std::size_t prefix) {
    if (named.probe.kind == Probe::Kind::State) return "state";
    if (named.probe.kind == Probe::Kind::Output) return "output";
    if (named.probe.kind == Probe::Kind::Var) return "var";
    if (named.probe.kind == Probe::Kind::Measure) return "statistic";
    const Variable& variable = component.variables[findNamed(component.variables, named.name.substr(prefix))];
    return variable.kind == VariableKind::Quantity ? "quantity" : "signal";
  }

  void addFields(const Component& component, const PortDefinition& port) {
    std::vector<Index> messages = expectedMessages(component, port);
    for (const PortMessage& portMessage : port.sends) messages.push_back(portMessage.message);
    for (Index element = 0; element < std::min(port.length, kListedElements); ++element) {
      const std::string name = port.isArray ? concat(port.name, '[', element, ']') : port.name;
      for (const Index message : messages) add(name, "field", program_.messages[message].type);
    }
  }

  void add(const std::string& name, std::string_view kind, Index type) {
    if (values.size() >= kListedValues) return;
    if (type == kNone || program_.types[type].isScalar()) {
      if (findNamed(values, name) == kNone) values.push_back({name, kind, type == kDuration});
      return;
    }
    const Type& outer = program_.types[type];
    if (outer.kind == TypeKind::List) return add(name + ".length", kind, kInt64);
    for (const Field& field : outer.fields) add(concat(name, '.', field.name), kind, field.type);
    for (Index i = 0; i < std::min(outer.length, kListedElements); ++i)
      add(concat(name, '[', i, ']'), kind, outer.element);
  }

  const Program& program_;
};

class ModelDescriber {
 public:
  explicit ModelDescriber(const Program& program) : program_(program), wiring_(program) {}

  std::string describe(const RunSpec& spec, const std::vector<std::string>& plots) {
    standIns_ = standInsOf(program_, spec);
    json_.beginObject();
    json_.key("system").value(program_.system);
    json_.key("title").value(program_.title);
    json_.key("seed").value(concat(spec.seed));
    json_.key("end").value(timeAsNumber(spec.end));
    json_.key("readOnly").value(spec.isRecording);
    json_.key("hasNetwork").value(hasNetwork(program_));
    json_.key("hasWaits").value(std::ranges::any_of(program_.parts, [this](const Part& part) {
      const Component& owner = program_.components[part.component];
      return owner.awaits || owner.machine.tables.hasDeferrals;
    }));
    writePlatform(json_.key("platform"), program_);
    pace(spec.end);
    json_.key("notSimulated").array(program_.listedUnsimulated, [this](Index row) { unsimulated(row); });
    json_.key("messages").array(program_.messages, [this](const Message& row) { message(row); });
    partsAndComponents();
    json_.key("wires").array(wiring_.wires(), [this](const DrawnWire& row) { wire(row); });
    json_.key("pushable").array(namesOf(program_.network.sources));
    json_.key("defaultPlots").array(plots.empty() ? defaultPlots(program_, standIns_) : plots);
    json_.endObject();
    return json_.take();
  }

 private:
  void pace(Time end) {
    const Pace found = paceOf(program_, end);
    json_.key("pace").beginObject();
    json_.key("ns").value(timeAsNumber(found.time));
    json_.key("reason").value(found.reason);
    json_.endObject();
  }

  void unsimulated(Index row) {
    json_.beginObject();
    json_.key("at").value(program_.placeText(program_.unsimulated[row].place));
    json_.key("text").value(program_.unsimulated[row].listing());
    json_.endObject();
  }

  void message(const Message& row) {
    json_.beginObject();
    json_.key("name").value(row.name);
    fields(program_.types[row.type]);
    json_.endObject();
  }

  void fields(const Type& record) {
    json_.key("fields").array(record.fields, [this](const Field& field) {
      json_.beginObject();
      json_.key("name").value(field.name);
      json_.key("type");
      type(program_.types[field.type]);
      if (std::isfinite(field.range.low) && std::isfinite(field.range.high)) {
        json_.key("range").array(std::array{field.range.low, field.range.high});
      }
      if (!field.unit.empty()) json_.key("unit").value(field.unit);
      json_.endObject();
    });
  }

  void type(const Type& row) {
    constexpr std::array<std::string_view, 10> kKinds{"bool",     "integer", "integer", "float", "string",
                                                      "duration", "enum",    "record",  "array", "list"};
    json_.beginObject();
    json_.key("kind").value(kKinds[static_cast<std::size_t>(row.kind)]);
    if (row.isNumber()) json_.key("name").value(row.name);
    if (row.isInteger()) {
      const bool isSigned = row.kind == TypeKind::Signed;
      const std::uint64_t most = std::numeric_limits<std::uint64_t>::max() >> (64 - row.bits + (isSigned ? 1 : 0));
      json_.key("min").value(isSigned ? concat('-', most + 1) : "0");
      json_.key("max").value(concat(most));
    }
    if (row.kind == TypeKind::Enum) json_.key("values").array(row.values);
    if (row.kind == TypeKind::Record) fields(row);
    if (row.isSequence()) {
      json_.key("length").value(row.length);
      json_.key("element");
      type(program_.types[row.element]);
    }
    json_.endObject();
  }

  // Components are numbered as parts first use them, and each is described from its first part.
  void partsAndComponents() {
    std::vector<Index> numbers(program_.components.size(), kNone);
    std::vector<Index> firstParts;
    json_.key("parts").beginArray();
    for (Index index = 1; index < program_.parts.size(); ++index) {
      const Part& part = program_.parts[index];
      if (numbers[part.component] == kNone) {
        numbers[part.component] = sizeOf(firstParts);
        firstParts.push_back(index);
      }
      json_.beginObject();
      json_.key("name").value(part.path);
      json_.key("title").value(part.title);
      json_.key("parent").index(toView(part.parent));
      json_.key("component").value(numbers[part.component]);
      json_.endObject();
    }
    json_.endArray();
    json_.key("components").array(firstParts, [this](Index part) { component(part); });
  }

  void component(Index part) {
    constexpr std::array<std::string_view, 4> kRoles{"component", "sensor", "actuator", "component"};
    const Component& row = program_.componentOf(part);
    json_.beginObject();
    json_.key("name").value(row.name);
    json_.key("title").value(row.title);
    json_.key("symbol").value(row.symbol);
    json_.key("role").value(kRoles[static_cast<std::size_t>(row.kind)]);
    json_.key("ports").array(wiring_.portsOf(part), [&](const DrawnPort& drawn) { port(row, drawn); });
    // A plant drives its own actuators, so their outputs here would seem to stand still.
    const bool isStoodIn = std::ranges::count(standIns_, part) > 0;
    json_.key("values").array(ValueLister(program_, part).values, [&](const ListedValue& listedValue) {
      if (isStoodIn && listedValue.kind == "output") return;
      json_.beginObject();
      json_.key("name").value(listedValue.name);
      json_.key("kind").value(listedValue.kind);
      json_.key("isDuration").value(listedValue.isDuration);
      json_.endObject();
    });
    json_.key("machine");
    row.machine.exists() ? machine(row.machine) : json_.null();
    json_.endObject();
  }

  void port(const Component& owner, const DrawnPort& drawn) {
    const bool takesInput = drawn.port != kNone && drawn.direction == "in" && owner.hasBehaviour &&
                            !program_.ports[drawn.port].onlyForwards;
    json_.beginObject();
    json_.key("name").value(drawn.name);
    json_.key("kind").value(drawn.kind);
    json_.key("direction").value(drawn.direction);
    json_.key("domain").value(drawn.domain);
    json_.key("accepts").array(takesInput ? expectedMessages(owner, program_.definitionOf(drawn.port))
                                          : std::vector<Index>{});
    json_.endObject();
  }

  void machine(const Machine& row) {
    constexpr std::array<std::string_view, 6> kKinds{"state", "state", "parallel", "choice", "history", "deep-history"};
    json_.beginObject();
    json_.key("states").beginArray();
    for (Index index = 1; index < row.states.size(); ++index) {
      const State& state = row.states[index];
      json_.beginObject();
      json_.key("name").value(state.name.substr(state.name.rfind('.') + 1));
      json_.key("label").value(state.name);
      json_.key("kind").value(kKinds[static_cast<std::size_t>(state.kind)]);
      json_.key("final").value(state.isFinal);
      json_.key("parent").index(toView(state.parent));
      json_.key("initial").value(row.states[state.parent].initial == index);
      json_.endObject();
    }
    json_.endArray();
    json_.key("transitions").array(row.transitions, [this](const Transition& transition) {
      json_.beginObject();
      json_.key("source").index(toView(transition.source));
      json_.key("target").index(toView(transition.target));
      json_.key("trigger").value(transition.triggerText);
      json_.key("guard").value(transition.guardText);
      json_.endObject();
    });
    json_.endObject();
  }

  void wire(const DrawnWire& row) {
    if (row.from.part == 0 || row.to.part == 0) return;
    json_.beginObject();
    json_.key("kind").value(row.kind);
    json_.key("from").array(std::array{toView(row.from.part), row.from.port});
    json_.key("to").array(std::array{toView(row.to.part), row.to.port});
    json_.key("detail").value(row.detail);
    if (row.link != kNone) json_.key("link").value(row.link);
    json_.endObject();
  }

  const Program& program_;
  Wiring wiring_;
  std::vector<Index> standIns_;
  JsonWriter json_;
};

}  // namespace

std::string describeModel(const Program& program, const RunSpec& spec, const std::vector<std::string>& plots) {
  return ModelDescriber(program).describe(spec, plots);
}

}  // namespace arche
