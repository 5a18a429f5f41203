// Follows a hook through its helpers and macros to everything that it can read or assign.
#pragma once

#include <string>
#include <vector>

#include "plugin/names.hpp"
#include "plugin/symbol_table.hpp"
#include "problem/plugin.hpp"

namespace halocline {

// One use of `at`, `next` or another form whose first argument is a declared name.
struct Access {
  std::string form;
  std::string target;  // as written; empty where macros hide it
  int line = 0;
  bool certain = true;  // false where only token pasting could lead here
};

struct AccessSet {
  std::vector<Access> accesses;
  std::set<std::string> read;  // declared names used at the cell itself
  bool time = false;
  bool dt = false;
  bool portable = true;
};

AccessSet find_accesses(const std::vector<const Definition*>& hooks, const SymbolTable& symbol_table,
                        const DeclaredNames& names);

}  // namespace halocline
