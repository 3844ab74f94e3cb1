// Cards are made from the declarations and not from a Program, so a component that no system uses still has one.
#include "tools/store/cards.h"

#include <map>

#include "engine/base/text.h"
#include "tools/host/page/page.h"
#include "tools/store/source_view.h"

namespace arche {
namespace {

std::string_view kindName(ComponentKind kind) {
  switch (kind) {
    case ComponentKind::Sensor:
      return "sensor";
    case ComponentKind::Actuator:
      return "actuator";
    case ComponentKind::System:
      return "system";
    case ComponentKind::Component:
      break;
  }
  return "component";
}

// The terms and descriptions of a card.
class Rows {
 public:
  void add(std::string_view term, std::string_view html, std::string_view remark) {
    if (term != term_) append(html_, "<dt>", term, "</dt>");
    term_ = term;
    append(html_, "<dd><code>", html, "</code>");
    if (!remark.empty()) append(html_, " <small>", escapeHtml(remark), "</small>");
    html_ += "</dd>\n";
  }
  [[nodiscard]] std::string html() const { return html_.empty() ? "" : concat("<dl>\n", html_, "</dl>\n"); }

 private:
  std::string_view term_;
  std::string html_;
};

class Cards {
 public:
  explicit Cards(const PackageModel& model) : model_(model), unit_(model.unit()) {
    for (const FileTree& file : unit_.files) {
      for (const RecordDecl& record : file.records) types_[record.name.text] = &record.name;
      for (const EnumDecl& enumeration : file.enums) types_[enumeration.name.text] = &enumeration.name;
      for (const ConnectorDecl& connector : file.connectors) connectors_[connector.name.text] = &connector.name;
    }
  }

  [[nodiscard]] std::string render() const {
    std::string systems;
    std::string components;
    for (const ComponentInfo& info : unit_.components) {
      if (!model_.owns(info.decl->name.span.file)) continue;
      (info.decl->kind == ComponentKind::System ? systems : components) += card(info);
    }
    std::string messages;
    std::string types;
    for (const FileTree& file : unit_.files) {
      if (!model_.owns(file.file)) continue;
      for (const RecordDecl& record : file.records) (record.isMessage ? messages : types) += card(record);
      for (const EnumDecl& enumeration : file.enums) types += card(enumeration);
      for (const ConnectorDecl& connector : file.connectors) types += card(connector);
    }
    return concat(section("Systems and their parts", "cards wide", systems),
                  section("Components", "cards wide", components), section("Messages", "cards", messages),
                  section("Types", "cards", types));
  }

 private:
  using Declared = std::map<std::string, const Name*>;

  static std::string section(std::string_view heading, std::string_view style, const std::string& cards) {
    return cards.empty() ? "" : concat("<h2>", heading, "</h2>\n<ul class=\"", style, "\">\n", cards, "</ul>\n");
  }

  static std::string cardId(const Name& declared) { return concat('d', declared.span.file, '-', declared.span.begin); }
  static std::string cardId(const ComponentInfo& info) { return concat('c', info.index); }

  [[nodiscard]] std::string lineOf(const Name& name) const {
    const Place place = unit_.sources.place(name.span.file, name.span.begin);
    return lineId(place.file, place.line);
  }

  // What another package declares has no card here, so that leads to its source.
  [[nodiscard]] std::string link(const Name& declared, const std::string& card) const {
    if (!unit_.libraryOf(declared.span).empty()) return escapeHtml(declared.text);
    return concat("<a href=\"#", model_.owns(declared.span.file) ? card : lineOf(declared), "\">",
                  escapeHtml(declared.text), "</a>");
  }

  [[nodiscard]] std::string link(const Name& used, const Declared& among) const {
    const auto found = among.find(used.text);
    return found == among.end() ? escapeHtml(used.text) : link(*found->second, cardId(*found->second));
  }

  [[nodiscard]] std::string textOf(const Expr& expr) const { return escapeHtml(unit_.sources.text(expr.span)); }

  [[nodiscard]] std::string lengthOf(const std::optional<Expr>& length) const {
    return length ? concat('[', textOf(*length), ']') : "";
  }

  [[nodiscard]] std::string card(const std::string& id, const Named& decl, std::string_view kind,
                                 const Rows& rows) const {
    std::string html = concat(R"(<li class="card" id=")", id, R"("><h3><a href="#)", lineOf(decl.name), "\">",
                              escapeHtml(decl.name.text), "</a> <small>", kind, "</small></h3>\n");
    if (!decl.title.empty()) append(html, R"(<p class="description" dir="auto">)", escapeHtml(decl.title), "</p>\n");
    return concat(html, rows.html(), "</li>\n");
  }

  [[nodiscard]] std::string card(const ComponentInfo& info) const {
    Rows rows;
    addParts(rows, info);
    addPorts(rows, *info.decl);
    addParams(rows, *info.decl);
    addStates(rows, unit_.component(info).machine);
    return card(cardId(info), *info.decl, kindName(info.decl->kind), rows);
  }

  [[nodiscard]] std::string card(const RecordDecl& record) const {
    Rows rows;
    for (const FieldDecl& field : record.fields) {
      std::string html = concat(escapeHtml(field.name.text), ": ", link(field.type.name, types_));
      for (const Expr& length : field.type.lengths) append(html, '[', textOf(length), ']');
      std::string remark = field.title;
      for (const Property& property : field.properties) {
        append(remark, remark.empty() ? "" : ", ", property.name.text, ' ', unit_.sources.text(property.value.span));
      }
      rows.add("Fields", html, remark);
    }
    return card(cardId(record.name), record, record.isMessage ? "message" : "record", rows);
  }

  [[nodiscard]] std::string card(const EnumDecl& enumeration) const {
    Rows rows;
    addNames(rows, "Values", enumeration.values);
    return card(cardId(enumeration.name), enumeration, "enum", rows);
  }

  [[nodiscard]] std::string card(const ConnectorDecl& connector) const {
    Rows rows;
    addNames(rows, "Potentials", connector.potentials);
    addNames(rows, "Flows", connector.flows);
    return card(cardId(connector.name), connector, "connector", rows);
  }

  static void addNames(Rows& rows, std::string_view term, const std::vector<Name>& names) {
    std::string text;
    for (const Name& name : names) append(text, text.empty() ? "" : ", ", name.text);
    if (!text.empty()) rows.add(term, escapeHtml(text), "");
  }

  void addParts(Rows& rows, const ComponentInfo& info) const {
    for (Index i = 0; i < info.decl->parts.size(); ++i) {
      const PartDecl& part = info.decl->parts[i];
      const ComponentInfo& inner = unit_.components[info.partComponents[i]];
      const std::string type = link(inner.decl->name, cardId(inner));
      rows.add("Parts", concat(escapeHtml(part.name.text), lengthOf(part.length), ": ", type), part.title);
    }
  }

  void addPorts(Rows& rows, const ComponentDecl& decl) const {
    for (const PortDecl& port : decl.ports) {
      std::string html = concat(port.isInput ? "in " : "out ", escapeHtml(port.name.text), lengthOf(port.length));
      std::string_view separator = ": ";
      for (const Name& message : port.isInput ? port.receives : port.sends) {
        append(html, std::exchange(separator, ", "), link(message, types_));
      }
      rows.add("Ports", html, port.title);
    }
    for (const PhysicalPortDecl& port : decl.physicalPorts) {
      rows.add("Ports", concat(escapeHtml(port.name.text), ": ", link(port.connector, connectors_)), port.title);
    }
    for (const DelegationDecl& port : decl.delegations) {
      rows.add("Ports", concat(escapeHtml(port.name.text), " = ", textOf(port.target)), port.title);
    }
  }

  void addParams(Rows& rows, const ComponentDecl& decl) const {
    for (const VariableDecl& variable : decl.variables) {
      if (variable.kind != VariableKind::Param) continue;
      const std::string value = variable.value ? " = " + textOf(*variable.value) : "";
      rows.add("Params", escapeHtml(variable.name.text) + value, variable.title);
    }
  }

  static void addStates(Rows& rows, const Machine& machine) {
    std::string names;
    for (Index state = kRootState + 1; state < machine.states.size(); ++state) {
      if (!machine.states[state].isPseudo()) append(names, names.empty() ? "" : ", ", machine.states[state].name);
    }
    if (!names.empty()) rows.add("States", escapeHtml(names), "");
  }

  const PackageModel& model_;
  const Unit& unit_;
  Declared types_;
  Declared connectors_;
};

}  // namespace

std::string renderCards(const PackageModel& model) { return Cards(model).render(); }

}  // namespace arche
