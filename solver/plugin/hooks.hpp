// Finds a plugin's hooks, records the variables that each accesses, and rejects accesses that the engine does not
// support.
#pragma once

#include "plugin/directives.hpp"
#include "plugin/macros.hpp"
#include "plugin/names.hpp"
#include "plugin/symbol_table.hpp"
#include "problem/plugin.hpp"

namespace halocline {

// Fills the plugin's hooks, `diagnostics` and `portable`.
void read_hooks(const SymbolTable& symbol_table, const ExpandedCode& code, const DeclaredNames& names,
                const SettingLocations& settings, Plugin& plugin);

}  // namespace halocline
