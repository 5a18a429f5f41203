// Asks the compiler to inline a plugin's functions and unroll its loops over offsets. The sweeps hold neighbours in
// registers, which works only once every offset is a constant.
#pragma once

#include <string>

#include "plugin/names.hpp"
#include "plugin/symbol_table.hpp"

namespace halocline {

// Returns `text` with the annotations inserted and its line numbers unchanged. The `min`, `max` and `clamp` at the byte
// offsets `index_limiters` become the plugin API's forms that ignore NaN, and local reals without an initializer are
// filled with NaN.
std::string add_annotations(const std::string& text, const TokenizedText& tokens, const SymbolTable& symbol_table,
                            const DeclaredNames& names, const std::set<std::size_t>& index_limiters);

}  // namespace halocline
