#include "config/ini.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/value_tokenizer.hpp"
#include "problem/limits.hpp"

namespace halocline {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::size_t longest_file_name = 255;

// A `#` or `;` without a preceding blank starts no comment inside a plugin's path (`a#2.cl`) or between numbers
// (`4;2`).
bool starts_comment(std::string_view line, std::size_t i) {
  if (line[i] != '#' && line[i] != ';') return false;
  if (i == 0 || is_blank(line[i - 1])) return true;
  const std::string_view ahead = line.substr(i + 1, longest_file_name);
  if (ahead.substr(0, ahead.find_first_of(" \t")).ends_with(".cl")) return false;
  const std::string_view rest = trim(ahead);
  return line[i] == '#' || rest.empty() || rest.find_first_not_of("0123456789.,-; ") != nowhere;
}

// A `#` or `;` inside quotes or parentheses starts no comment.
std::string_view strip_comment(std::string_view line) {
  int depth = 0;
  for (std::size_t i = 0; i < line.size() && i <= 2 * limits::value_length; ++i) {
    const bool is_quote = line[i] == '"' || line[i] == '\'';
    if (is_quote && i > 0 && std::string_view("=( \t").find(line[i - 1]) != nowhere) {
      if (const std::size_t close = line.find(line[i], i + 1); close != nowhere) i = close;
    }
    if (line[i] == '(') ++depth;
    if (line[i] == ')') --depth;
    if (depth <= 0 && starts_comment(line, i)) return line.substr(0, i);
  }
  return line;
}

IniLine split_line(std::string_view line, const Location& where) {
  if (line.starts_with('[')) {
    if (line.find(']') + 1 != line.size()) {
      throw InputError(where,
                       fmt::format("cannot read the header {}; write [SECTION] on a line of its own", excerpt(line)));
    }
    return {true, trim(line.substr(1, line.size() - 2)), {}, where};
  }
  const std::size_t equals = line.find('=');
  if (equals == nowhere || equals == 0) {
    throw InputError(
        where, fmt::format("cannot read {}; write KEY = VALUE on one line, or start a comment with #", excerpt(line)));
  }
  return {false, unquote(trim(line.substr(0, equals))), trim(unquote(trim(line.substr(equals + 1)))), where};
}

}  // namespace

void read_ini(std::string_view text, const std::string& file, const std::function<void(const IniLine&)>& visit) {
  for (Location where{file, 1}; !text.empty(); ++where.line) {
    const std::size_t length = std::min(text.find('\n'), text.size());
    const std::string_view line = trim(strip_comment(trim(text.substr(0, length))));
    text.remove_prefix(std::min(length + 1, text.size()));
    if (!line.empty()) visit(split_line(line, where));
  }
}

}  // namespace halocline
