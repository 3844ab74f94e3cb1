// The top-level declarations of a file. Each kind goes into a list of its own, since no declaration has to come before
// its use.
#include "engine/base/text.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

class FileParser : Parser {
 public:
  FileParser(const Sources& sources, Diagnostics& diagnostics, FileTree& tree, Layout* layout = nullptr)
      : Parser(sources, diagnostics, sources.whole(tree.file), layout), tree_(tree) {
    keepDamagedBlocks(tree.damage);
  }

  void parse() {
    items(";", [this] { declaration(); });
  }

 private:
  void declaration() {
    if (accept("import")) return import();
    if (accept("const")) return constant();
    if (accept("enum")) return enumeration();
    if (at("record") || at("message")) return record(take().is("message"));
    if (accept("connector")) return connector();
    if (accept("table")) return table();
    if (accept("fn")) return tree_.functions.push_back(parseFunction(*this));
    if (accept("component")) return component(ComponentKind::Component);
    if (accept("sensor")) return component(ComponentKind::Sensor);
    if (accept("actuator")) return component(ComponentKind::Actuator);
    if (accept("system")) return component(ComponentKind::System);
    if (at("active") || at("deployment")) return tree_.deployments.push_back(parseDeployment(*this));
    if (at("simulation")) return simulation();
    if (peekWord() == "test-plan") return tree_.testPlans.push_back(parseTestPlan(*this));
    if (atPlatformBlock(*this)) return platformBlock();
    if (atKeyword("stat") || atKeyword("lock"))
      throw SourceError(peek().span, concat("a `", peek().text, "` belongs to a part; move it into a component"));
    throw unexpected("a declaration such as `message`, `component` or `system`",
                     {kDeclarationKeywords.begin(), kDeclarationKeywords.end()});
  }

  void component(ComponentKind kind) { tree_.components.push_back(parseComponent(*this, kind)); }

  void platformBlock() {
    tree_.blocks.push_back(parsePlatformBlock(*this));
    forgetFileIfGuessing(tree_.blocks.back().properties);
  }

  // A block that may be inside a comment must not have a file read.
  void forgetFileIfGuessing(Properties& properties) const {
    if (isGuessing()) std::erase_if(properties, [](const Property& next) { return next.name.text == "file"; });
  }

  void import() {
    // A line that may be inside a comment must not have a file read.
    if (isGuessing()) throw SourceError::alreadyReported();
    ImportDecl declared;
    if (peek().kind == TokenKind::String) {
      const Token quoted = take();
      declared.path = {quoted.detail, quoted.span};
    } else {
      if (!accept("std"))
        throw unexpected("a path in quotes, or a library such as `std.electrical`; `as name` may follow");
      expect(".");
      declared = {name("a library's name"), true};
    }
    if (accept("as")) declared.alias = name("a name for the library");
    tree_.imports.push_back(std::move(declared));
  }

  void constant() {
    ConstDecl declared;
    heading(declared, "the constant's name");
    if (accept(":")) declared.type = type();
    expect("=", "and its value");
    declared.value = bracketed();
    tree_.constants.push_back(std::move(declared));
  }

  void enumeration() {
    EnumDecl declared;
    heading(declared, "the enum's name");
    braces(",;", [&] {
      declared.values.push_back(name("a value's name"));
      declared.numbers.emplace_back();
      optionalTitle();
      if (at(":")) throw SourceError(peek().span, "a value's number follows `=`, as in `CTRL = 0x10`");
      if (!accept("=")) return;
      declared.numbers.back() = bracketed();
      optionalTitle();
    });
    tree_.enums.push_back(std::move(declared));
  }

  void record(bool isMessage) {
    RecordDecl declared;
    declared.isMessage = isMessage;
    heading(declared, isMessage ? "the message's name" : "the record's name");
    braces(",;", [&] {
      FieldDecl field;
      heading(field, "a field's name");
      expect(":", "and a type");
      field.type = type();
      field.properties = optionalProperties();
      declared.fields.push_back(std::move(field));
    });
    tree_.records.push_back(std::move(declared));
  }

  void connector() {
    ConnectorDecl declared;
    heading(declared, "the connector's name");
    braces(",;", [&] {
      if (!at("potential") && !at("flow")) throw unexpected("`potential` or `flow`", {"potential", "flow"});
      std::vector<Name>& list = take().is("flow") ? declared.flows : declared.potentials;
      list.push_back(name("its name"));
      optionalTitle();
    });
    tree_.connectors.push_back(std::move(declared));
  }

  void table() {
    TableDecl declared;
    heading(declared, "the table's name");
    if (!at("{")) throw unexpected("`{`");
    declared.properties = optionalProperties();
    forgetFileIfGuessing(declared.properties);
    tree_.tables.push_back(std::move(declared));
  }

  void simulation() {
    const Span keyword = take().span;
    if (!at("{")) throw unexpected("`{`");
    tree_.simulations.push_back({keyword, optionalProperties()});
  }

  FileTree& tree_;
};

}  // namespace

void parseFile(const Sources& sources, Diagnostics& diagnostics, FileTree& tree) {
  FileParser(sources, diagnostics, tree).parse();
}

Layout layoutOf(const Sources& sources, Index file) {
  Layout layout;
  FileTree unused{.file = file};
  Diagnostics diagnostics(kNone);
  layout.isWhole = diagnostics.attemptWhole([&] { FileParser(sources, diagnostics, unused, &layout).parse(); });
  return layout;
}

}  // namespace arche
