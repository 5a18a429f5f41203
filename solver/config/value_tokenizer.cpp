#include "config/value_tokenizer.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "common/containers.hpp"

namespace halocline {
namespace {

bool is_word(char c) { return is_letter(c) || is_digit(c) || c == '.'; }

// Whether the bracket that opens `text` closes at its end.
bool is_bracketed(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += bracket_step(text[i]);
    if (depth <= 0) return i > 0 && i + 1 == text.size();
  }
  return false;
}

// Whether the blank at `i` lies between two operands. A sign starts one only if it touches it.
bool blank_separates(std::string_view text, std::size_t i) {
  if (i == 0 || !is_blank(text[i]) || !(is_word(text[i - 1]) || bracket_step(text[i - 1]) < 0)) return false;
  const std::string_view rest = trim(text.substr(i));
  if (rest.empty()) return false;
  if (rest[0] == '-' || rest[0] == '+') return rest.size() > 1 && !is_blank(rest[1]);
  return is_word(rest[0]) || bracket_step(rest[0]) > 0;
}

// Turns the x of `512x256` and `512 x 256` into a comma, but none in a name.
std::string replace_x_separators(std::string text) {
  bool in_name = false;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    const bool cross = i > 0 && !in_name && (text[i] == 'x' || text[i] == 'X') && !is_letter(text[i + 1]);
    if (cross) text[i] = ',';
    in_name = is_word(text[i]) && (in_name || (is_letter(text[i]) && (i == 0 || !is_word(text[i - 1]))));
  }
  return text;
}

template <typename Predicate>
std::vector<std::string> split_outside_brackets(std::string_view text, Predicate separates) {
  std::vector<std::string> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += bracket_step(text[i]);
    if (depth != 0 || !separates(text, i)) continue;
    parts.emplace_back(trim(text.substr(start, i - start)));
    start = i + 1;
  }
  parts.emplace_back(trim(text.substr(start)));
  return parts;
}

}  // namespace

std::string_view unquote(std::string_view text) {
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const auto& [open, close] : std::array<Pair, 4>{{{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}}}) {
    if (text.size() >= open.size() + close.size() && text.starts_with(open) && text.ends_with(close)) {
      return text.substr(open.size(), text.size() - open.size() - close.size());
    }
  }
  return text;
}

std::string replace_typographic_signs(std::string_view text) {
  std::string plain(text);
  boost::replace_all(plain, no_break_space, " ");
  boost::replace_all(plain, minus_sign, "-");
  return plain;
}

std::vector<std::string> split_commas(std::string_view text) {
  return split_outside_brackets(text, [](std::string_view all, std::size_t i) { return all[i] == ','; });
}

std::vector<std::string> split_list(std::string_view text) {
  std::string plain = replace_typographic_signs(trim(text));
  boost::replace_all(plain, "\u00D7", "x");
  if (is_bracketed(plain)) {
    std::string inside = plain.substr(1, plain.size() - 2);
    if (plain[0] == '[' || split_commas(inside).size() > 1) plain = std::move(inside);
  }
  return split_names(replace_x_separators(plain));
}

std::vector<std::string> split_names(std::string_view text) {
  std::vector<std::string> names;
  for (const std::string& part : split_commas(text)) {
    append_range(names, split_outside_brackets(part, blank_separates));
  }
  return names;
}

std::optional<Call> split_call(std::string_view text) {
  const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_word) - text.begin());
  const std::string_view rest = trim(text.substr(length));
  if (length == 0 || !(rest.empty() || (rest.starts_with('(') && rest.ends_with(')')))) return std::nullopt;
  return Call{lower_case(text.substr(0, length)),
              std::string(rest.empty() ? "" : trim(rest.substr(1, rest.size() - 2)))};
}

}  // namespace halocline
