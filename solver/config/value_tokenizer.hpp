// Splits the text of a value: quotes, lists and calls.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/characters.hpp"

namespace halocline {

constexpr int bracket_step(char c) { return c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0; }

// Returns the text without the pair of quotes that encloses all of it, if there is one.
std::string_view unquote(std::string_view text);
// Replaces the no-break space and the Unicode minus sign, common in pasted text, with their ASCII forms.
std::string replace_typographic_signs(std::string_view text);

// The parts between the commas outside brackets, trimmed.
std::vector<std::string> split_commas(std::string_view text);
// The items of `1 2`, `1, 2`, `1x2`, `[1, 2]` or `(1, 2)`. An item may be a formula: `2 * pi -1` has two.
std::vector<std::string> split_list(std::string_view text);
// The names in `a b` or `a, b`.
std::vector<std::string> split_names(std::string_view text);

struct Call {
  std::string name;  // in lower case
  std::string arguments;
};

// `name(arguments)`, or a bare `name`.
std::optional<Call> split_call(std::string_view text);

}  // namespace halocline
