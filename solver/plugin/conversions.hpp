// Infers which expressions are integers and which are reals, and checks the conversions between the two.
#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "plugin/macros.hpp"
#include "plugin/names.hpp"

namespace halocline {

// Throws InputError for a truncated quotient of integer literals that is used as a real, and for an offset or axis
// that can be fractional. Expressions of unknown type are accepted, and syntax errors are left to the compiler.
// Returns the byte offsets of the `min`, `max` and `clamp` tokens whose result can be converted to an integer.
std::set<std::size_t> check_conversions(const ExpandedCode& code, const SymbolTable& symbol_table,
                                        const DeclaredNames& names, const std::vector<Location>& lines);

}  // namespace halocline
