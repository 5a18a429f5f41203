// The syntax of formulas: text to tokens in postfix order, with no meaning given to names yet.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"

namespace halocline {

struct FormulaToken {
  enum class Kind { number, name, call };  // an operator is a call to its sign; the conditional's is "?"
  Kind kind = Kind::number;
  std::string text;
  std::size_t arguments = 0;
};

std::vector<FormulaToken> parse_postfix_tokens(std::string_view formula, const Location& where);

// The error for a formula that nests deeper than the limit.
InputError make_nesting_error(const Location& where);

}  // namespace halocline
