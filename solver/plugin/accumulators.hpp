// Finds the stored fields that only record the solution, such as a running integral or maximum.
#pragma once

#include <set>
#include <string>

#include "plugin/macros.hpp"
#include "plugin/names.hpp"

namespace halocline {

// The stored fields that no stepping hook reads at an offset, and that cannot influence a field that one does read so.
// `plugin` must have its hooks. A field is left out wherever the analysis cannot tell.
std::set<std::string> find_accumulators(const TokenizedText& text, const ExpandedCode& code, const DeclaredNames& names,
                                        const Plugin& plugin);

}  // namespace halocline
