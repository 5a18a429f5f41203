// Expands a plugin's macros on the host, for the analyses that need to see what the compiler sees.
#pragma once

#include <vector>

#include "plugin/symbol_table.hpp"

namespace halocline {

// Each token keeps the line and offsets at which it was written, which for a macro's body is its #define.
struct ExpandedCode {
  // All branches of each #if are kept. There is a variant per choice among macros that several branches define.
  std::vector<Tokens> variants;
  bool is_complete = true;  // false if a variant is missing, because it is malformed or exceeds a size limit
};

// `_Pragma(...)` and `__attribute__(...)` are removed.
ExpandedCode expand_macros(const TokenizedText& text, const SymbolTable& symbol_table);

}  // namespace halocline
