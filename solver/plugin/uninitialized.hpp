// Finds the local reals that are declared without a value. The compiler cannot prove every read of one undefined: not
// of an array's element or a struct's member, nor under a second condition. Filled with NaN, such a read diverges.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "plugin/symbol_table.hpp"

namespace halocline {

// The names of scalars, arrays and structs of reals, by the byte offset after their declaration's semicolon.
std::multimap<std::size_t, std::string> find_uninitialized_reals(const TokenizedText& text,
                                                                 const SymbolTable& symbol_table);

}  // namespace halocline
