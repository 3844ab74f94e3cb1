#include <filesystem>

#include "engine/program/text.h"
#include "tools/archec/store/html.h"
#include "tools/archec/store/pages.h"
#include "tools/archec/store/source_view.h"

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

// The terms and descriptions of a component's card.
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

class PackagePage {
 public:
  explicit PackagePage(const Unit& unit) : unit_(unit) {}

  [[nodiscard]] std::string cards(std::string_view heading, bool ofSystems) const {
    std::string html;
    for (const ComponentInfo& info : unit_.components) {
      if (isOwn(info) && (info.decl->kind == ComponentKind::System) == ofSystems) html += card(info);
    }
    if (html.empty()) return "";
    return concat("<h2>", heading, "</h2>\n<ul class=\"cards wide\">\n", html, "</ul>\n");
  }

  [[nodiscard]] std::string source() const {
    std::string html = "<h2>Source</h2>\n";
    for (const FileTree& file : unit_.files) {
      if (!file.library.empty()) continue;
      const std::string name =
          escapeHtml(std::filesystem::path(unit_.sources.name(file.file)).lexically_normal().string());
      append(html, R"(<section class="file" aria-label=")", name, "\"><h3>", name, "</h3>\n<pre tabindex=\"0\"><code>",
             renderSource(unit_.sources, file.file), "</code></pre></section>\n");
    }
    return html;
  }

 private:
  [[nodiscard]] bool isOwn(const ComponentInfo& info) const { return unit_.libraryOf(info.decl->name.span).empty(); }

  [[nodiscard]] std::string lengthOf(const std::optional<Expr>& length) const {
    return length ? concat('[', escapeHtml(unit_.sources.text(length->span)), ']') : "";
  }

  [[nodiscard]] std::string card(const ComponentInfo& info) const {
    const ComponentDecl& decl = *info.decl;
    const Place place = unit_.sources.place(decl.name.span.file, decl.name.span.begin);
    std::string html =
        concat(R"(<li class="card" id="c)", info.index, R"("><h3><a href="#)", lineId(place.file, place.line), "\">",
               escapeHtml(decl.name.text), "</a> <small>", kindName(decl.kind), "</small></h3>\n");
    if (!decl.title.empty()) append(html, R"(<p class="description" dir="auto">)", escapeHtml(decl.title), "</p>\n");
    Rows rows;
    addParts(rows, info);
    addPorts(rows, decl);
    addParams(rows, decl);
    addStates(rows, unit_.component(info).machine);
    return concat(html, rows.html(), "</li>\n");
  }

  void addParts(Rows& rows, const ComponentInfo& info) const {
    for (Index i = 0; i < info.decl->parts.size(); ++i) {
      const PartDecl& part = info.decl->parts[i];
      const ComponentInfo& inner = unit_.components[info.partComponents[i]];
      std::string type = escapeHtml(part.component.text);
      if (isOwn(inner)) type = concat(R"(<a href="#c)", inner.index, "\">", type, "</a>");
      rows.add("Parts", concat(escapeHtml(part.name.text), lengthOf(part.length), ": ", type), part.title);
    }
  }

  void addPorts(Rows& rows, const ComponentDecl& decl) const {
    for (const PortDecl& port : decl.ports) {
      std::string html = concat(port.isInput ? "in " : "out ", escapeHtml(port.name.text), lengthOf(port.length));
      std::string_view separator = ": ";
      for (const Name& message : port.isInput ? port.receives : port.sends) {
        append(html, std::exchange(separator, ", "), escapeHtml(message.text));
      }
      rows.add("Ports", html, port.title);
    }
    for (const PhysicalPortDecl& port : decl.physicalPorts) {
      rows.add("Ports", escapeHtml(concat(port.name.text, ": ", port.connector.text)), port.title);
    }
    for (const DelegationDecl& port : decl.delegations) {
      rows.add("Ports", escapeHtml(concat(port.name.text, " = ", unit_.sources.text(port.target.span))), port.title);
    }
  }

  void addParams(Rows& rows, const ComponentDecl& decl) const {
    for (const VariableDecl& variable : decl.variables) {
      if (variable.kind != VariableKind::Param) continue;
      const std::string value = variable.value ? concat(" = ", unit_.sources.text(variable.value->span)) : "";
      rows.add("Params", escapeHtml(variable.name.text + value), variable.title);
    }
  }

  static void addStates(Rows& rows, const Machine& machine) {
    std::string names;
    for (Index state = kRootState + 1; state < machine.states.size(); ++state) {
      if (!machine.states[state].isPseudo()) append(names, names.empty() ? "" : ", ", machine.states[state].name);
    }
    if (!names.empty()) rows.add("States", escapeHtml(names), "");
  }

  const Unit& unit_;
};

std::string renderTrial(const Listing& listing) {
  if (listing.runs.empty()) return "<p class=\"trial\">Nothing in this package runs by itself.</p>\n";
  return concat("<p class=\"trial\">", renderTryItLink(listing, ""), "<span>Runs <code>", escapeHtml(listing.runs),
                "</code> in your browser", listing.hasPlant ? ", without its plant: you send the readings" : "",
                ".</span></p>\n");
}

}  // namespace

std::string renderPackage(const Listing& listing, const Unit& unit) {
  const Manifest& about = listing.about;
  std::string main = concat(R"(<h1><a class="owner" href="../../index.html?q=)", escapeUrl(listing.id.owner + '/'),
                            "\">", escapeHtml(listing.id.owner), "/</a>", escapeHtml(listing.id.name), "</h1>\n");
  if (!about.title.empty()) append(main, R"(<p class="lead title" dir="auto">)", escapeHtml(about.title), "</p>\n");
  if (!about.description.empty())
    append(main, R"(<p class="lead" dir="auto">)", escapeHtml(about.description), "</p>\n");
  const PackagePage page(unit);
  append(main, renderTags(listing), renderTrial(listing), page.cards("Systems and their parts", true),
         page.cards("Components", false), page.source());
  return renderStorePage({listing.id.text() + " · Arche store", about.description, "../../", main});
}

}  // namespace arche
