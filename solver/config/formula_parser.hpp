// Parses the text of a formula: resolves its names and folds its constant parts.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "common/error.hpp"
#include "problem/formula.hpp"

namespace halocline {

// The names that a formula may use, beyond pi and the functions.
struct FormulaScope {
  std::map<std::string, double> constants;
  bool space = false;               // x, y, z and random()
  bool time = false;                // t
  std::set<std::string> varying{};  // non-constant parameters, for a specific error message
};

// Throws InputError at `where` if `text` is invalid or uses a name that is not in `scope`.
Formula parse_formula(std::string_view text, const FormulaScope& scope, const Location& where);

}  // namespace halocline
