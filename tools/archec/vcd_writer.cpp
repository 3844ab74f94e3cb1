// Series as a value change dump (IEEE 1364), in nanoseconds. States, enums and strings use the `string` variables
// that GTKWave and Surfer read.
#include <algorithm>
#include <bit>

#include "engine/base/text.h"
#include "tools/archec/series.h"

namespace arche {
namespace {

// White space ends a word of the file and `$` starts a keyword, so they are written as octal escapes.
std::string escaped(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte > ' ' && c != '\\' && c != '$' && c != '\x7f') {
      out += c;
    } else {
      append(out, '\\', byte / 64, byte / 8 % 8, byte % 8);
    }
  }
  return out;
}

// Letters only, so that no code can be taken for a keyword or a time.
std::string codeOf(std::size_t column) {
  std::string code;
  do {
    code += static_cast<char>('a' + column % 26);
    column /= 26;
  } while (column > 0);
  return code;
}

// In a dump, brackets select bits.
std::vector<std::string> wordsOf(std::string name) {
  std::ranges::replace(name, '[', '(');
  std::ranges::replace(name, ']', ')');
  std::vector<std::string> words(1);
  for (const char c : name) c == '.' ? void(words.emplace_back()) : words.back().push_back(c);
  return words;
}

class VcdWriter : public SeriesWriter {
 public:
  VcdWriter(const std::string& path, const Program& program, const std::vector<Column>& columns)
      : SeriesWriter(path), program_(program) {
    std::string header = concat("$version archec $end\n$timescale 1ns $end\n$scope module ", program.system, " $end\n");
    std::vector<std::string> open;
    const auto closeTo = [&](std::size_t depth) {
      for (; open.size() > depth; open.pop_back()) header += "$upscope $end\n";
    };
    for (const Column& column : columns) {
      std::vector<std::string> scopes = wordsOf(column.source.name);
      const std::string name = std::move(scopes.back());
      scopes.pop_back();
      closeTo(static_cast<std::size_t>(std::ranges::mismatch(open, scopes).in1 - open.begin()));
      while (open.size() < scopes.size())
        append(header, "$scope module ", open.emplace_back(scopes[open.size()]), " $end\n");
      const std::string code = codeOf(forms_.size());
      append(header, "$var ", declare(column), ' ', code, ' ', name, " $end\n");
    }
    closeTo(0);
    file().write(header + "$upscope $end\n$enddefinitions $end\n");
  }

  void writeRow(Time time, const std::vector<Column>& columns) override {
    row_.clear();
    append(row_, '#', time, '\n');
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (!columns[i].changed) continue;
      appendValue(forms_[i], columns[i]);
      append(row_, codeOf(i), '\n');
    }
    file().write(row_);
  }

 private:
  enum class Form : std::uint8_t { Bit, Bits, Real, Text };

  std::string declare(const Column& column) {
    const auto as = [this](Form form, std::string declaration) {
      forms_.push_back(form);
      return declaration;
    };
    const auto isOwnType = [&](const Probe::Carrier& carrier) { return carrier.type == column.type; };
    if (column.type == kNone || !std::ranges::all_of(column.source.probe.carriers, isOwnType))
      return as(Form::Text, "string 1");
    const Type& type = program_.types[column.type];
    switch (type.kind) {
      case TypeKind::Bool:
        return as(Form::Bit, "wire 1");
      case TypeKind::Float:
        return as(Form::Real, "real 64");
      case TypeKind::Unsigned:
        return as(Form::Bits, concat("wire ", type.bits));
      case TypeKind::Signed:
      case TypeKind::Duration:
        return as(Form::Bits, concat("integer ", type.bits));
      default:
        return as(Form::Text, "string 1");
    }
  }

  void appendValue(Form form, const Column& column) {
    switch (form) {
      case Form::Bit:
        return append(row_, column.slot);
      case Form::Real:
        return append(row_, 'r', column.text, ' ');
      case Form::Text:
        return append(row_, 's', escaped(column.text), ' ');
      case Form::Bits:
        break;
    }
    const std::uint64_t bits =
        static_cast<std::uint64_t>(column.slot) & (~std::uint64_t{0} >> (64 - program_.types[column.type].bits));
    row_ += 'b';
    for (auto bit = static_cast<unsigned>(std::bit_width(bits | 1U)); bit-- > 0;)
      row_ += (bits >> bit & 1U) != 0 ? '1' : '0';
    row_ += ' ';
  }

  const Program& program_;
  std::vector<Form> forms_;
  std::string row_;
};

}  // namespace

std::unique_ptr<SeriesWriter> openVcd(const std::string& path, const Program& program,
                                      const std::vector<Column>& columns) {
  return std::make_unique<VcdWriter>(path, program, columns);
}

}  // namespace arche
