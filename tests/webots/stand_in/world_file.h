// Reads the nodes and fields of a .wbt file.
#pragma once

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace stand_in {

// Whatever Webots would not accept ends the process, with a status that the bridge never has.
[[noreturn]] inline void fail(const std::string& why) {
  std::fprintf(stderr, "stand-in: MISUSE: %s\n", why.c_str());
  std::_Exit(99);
}

struct Node;

struct Field {
  std::vector<double> numbers;  // TRUE is 1
  std::string text;
  std::vector<std::shared_ptr<Node>> nodes;
};

struct Node {
  std::string type;
  std::map<std::string, Field> fields;

  double number(const std::string& field, double otherwise, std::size_t index = 0) {
    return index < fields[field].numbers.size() ? fields[field].numbers[index] : otherwise;
  }
  Node* child(const std::string& field) { return fields[field].nodes.empty() ? nullptr : fields[field].nodes[0].get(); }
  // What it collides as.
  Node* geometry() {
    Node* bounds = child("boundingObject");
    return bounds != nullptr && bounds->type == "Shape" ? bounds->child("geometry") : bounds;
  }
};

class WorldFile {
 public:
  std::vector<std::shared_ptr<Node>> nodes;
  std::map<std::string, std::shared_ptr<Node>> defined;

  explicit WorldFile(const std::string& path) {
    std::ifstream file(path);
    std::string line;
    if (!std::getline(file, line) || line != "#VRML_SIM R2025a utf8") fail(path + " is not a world of R2025a");
    while (std::getline(file, line)) split(line);
    while (next_ < words_.size()) nodes.push_back(node());
  }

 private:
  // A string keeps its opening quote. Brackets must stand apart.
  void split(const std::string& line) {
    std::istringstream in(line);
    for (std::string word; in >> std::ws && !in.eof() && in.peek() != '#';) {
      const bool isString = in.peek() == '"';
      in >> std::quoted(word);
      if (!isString && word.ends_with(',')) word.pop_back();
      words_.push_back(isString ? '"' + word : word);
    }
  }

  const std::string& peek() const {
    if (next_ == words_.size()) fail("the world file ends too soon");
    return words_[next_];
  }
  std::string take() {
    std::string word = peek();
    ++next_;
    return word;
  }
  bool accept(const std::string& word) { return peek() == word && !take().empty(); }
  bool atNumber() const { return std::isdigit(peek()[0]) != 0 || peek()[0] == '-'; }

  std::shared_ptr<Node> node() {
    if (accept("USE")) {
      if (!defined.contains(peek())) fail("USE " + peek() + " comes before its DEF");
      return defined[take()];
    }
    auto made = std::make_shared<Node>();
    if (accept("DEF")) defined[take()] = made;
    made->type = take();
    if (!accept("{")) fail("expected { after " + made->type);
    while (!accept("}")) {
      Field& field = made->fields[take()];
      if (accept("[")) {
        while (!accept("]")) value(field);
      } else {
        value(field);
        while (atNumber()) value(field);
      }
    }
    return made;
  }

  void value(Field& field) {
    if (atNumber()) return field.numbers.push_back(std::stod(take()));
    if (peek() == "TRUE" || peek() == "FALSE") return field.numbers.push_back(take() == "TRUE" ? 1 : 0);
    if (peek()[0] != '"') return field.nodes.push_back(node());
    field.text = take().substr(1);
  }

  std::vector<std::string> words_;
  std::size_t next_ = 0;
};

}  // namespace stand_in
