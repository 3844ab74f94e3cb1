// Children come before their parents, so the tree is built without recursion.
#include "engine/compile/code/typescript/plain/tree.h"

#include <algorithm>
#include <array>

namespace arche::typescript {

Syntax readTree(const Json& rows, const std::function<Span(std::size_t)>& spanOfLine) {
  using Kind = Syntax::Kind;
#define ARCHE_SYNTAX_NAME(name) #name,
  static constexpr auto kNames = std::to_array<std::string_view>({ARCHE_SYNTAX_KINDS(ARCHE_SYNTAX_NAME)});
#undef ARCHE_SYNTAX_NAME
  constexpr std::size_t kFirstChild = 4;
  std::vector<Syntax> nodes;
  for (const Json& row : rows) {
    Syntax node{static_cast<Kind>(std::ranges::find(kNames, row[0].get_ref<const std::string&>()) - kNames.begin()),
                spanOfLine(row[1]), row[2], row[3]};
    node.mayAct =
        node.kind == Kind::Assign || node.kind == Kind::Prefix || node.kind == Kind::Postfix || node.kind == Kind::Call;
    for (std::size_t i = kFirstChild; i < row.size(); ++i) {
      node.children.push_back(row[i] < 0 ? Syntax{} : std::move(nodes[row[i].get<std::size_t>()]));
    }
    const bool isCall = node.kind == Kind::Call;
    node.mayCall = isCall && node[0].kind == Kind::Member && node[0][0].text == "self";
    node.mayReplace = isCall ? node[0].text == "pop" || node[0].text == "shift" || node[0].text == "clear"
                             : node.kind == Kind::Assign && node.text.empty() && node[0].kind != Kind::Name;
    for (const Syntax& child : node.children) {
      node.mayAct = node.mayAct || child.mayAct;
      node.mayCall = node.mayCall || child.mayCall;
      node.mayReplace = node.mayReplace || child.mayReplace;
    }
    nodes.push_back(std::move(node));
  }
  return std::move(nodes.back());
}

}  // namespace arche::typescript
