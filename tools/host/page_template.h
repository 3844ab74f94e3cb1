// Fills the markers of a page's template. The templates are given, so the playground can use the ones that it carries.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "engine/replay/page_setup.h"

namespace arche {

// For an element or a quoted attribute.
std::string escapeHtml(std::string_view text);

// A marker in the template, and what takes its place.
using Filling = std::pair<std::string_view, std::string>;

// The fillings are in the template's order. Only the template is searched, so a model's text is never taken for a
// marker.
std::string fill(std::string_view pageTemplate, std::span<const Filling> fillings);

// Throws a Refusal for a name that cannot be plotted.
void requirePlots(const Program& program, const PageSetup& setup);
// The last two are elements that go in only when the model needs them.
struct PageTemplates {
  std::string_view page;
  std::string_view scriptHost;
  std::string_view mujoco;
};

// Likewise.
std::string fillPage(const PageTemplates& templates, const Program& program, const PageSetup& setup);

}  // namespace arche
