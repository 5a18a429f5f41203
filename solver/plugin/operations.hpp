// Estimates the arithmetic in one call of a function, for the engine's cost model.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "plugin/symbol_table.hpp"

namespace halocline {

class OperationCounter {
 public:
  OperationCounter(const SymbolTable& symbol_table, const std::vector<Location>& lines)
      : symbol_table_(symbol_table), lines_(lines) {}

  // A helper counts at each call and a loop once. Rejects recursion, which OpenCL C does not have.
  int count(const std::string& name);

 private:
  int count_token(const Definition& definition, std::size_t index);

  const SymbolTable& symbol_table_;
  const std::vector<Location>& lines_;
  std::map<std::string, int> counts_;
  std::set<std::string> unfinished_;
};

}  // namespace halocline
