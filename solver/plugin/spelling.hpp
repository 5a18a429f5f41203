// Decides whether a function's name is a misspelling of a hook's.
#pragma once

#include <string_view>

namespace halocline {

// Whether the names differ only in case and underscores.
bool is_same_spelling(std::string_view name, std::string_view hook);

// Whether they differ by a typing error or by word order. `energy2` and `energy_x` are names of their own.
bool is_similar_spelling(std::string_view name, std::string_view hook);

}  // namespace halocline
