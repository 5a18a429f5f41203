#include "plugin/operations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plugin/names.hpp"

namespace halocline {
namespace {

constexpr int max_operations = 1'000'000;
constexpr int laplacian_cost = 6;
constexpr int division_cost = 8;
constexpr int transcendental_cost = 20;

int get_builtin_cost(const Token& name) {
  if (name.is_any("laplacian unit_laplacian")) return laplacian_cost;
  if (name.is_any("sqrt rsqrt fmod")) return division_cost;
  if (name.is_any("mad mix dot pown")) return 2;
  if (is_inexact_builtin(name.text)) return transcendental_cost;
  return name.is_any("at along next ddt source spacing varies if for while switch return else sizeof _Pragma") ? 0 : 1;
}

}  // namespace

int OperationCounter::count(const std::string& name) {
  if (const auto [known, is_new] = counts_.emplace(name, 0); !is_new) return known->second;
  unfinished_.insert(name);
  int largest = 0;  // among the branches of an #if
  for (const Definition* definition : symbol_table_.find_definitions(name)) {
    int total = 0;
    for (std::size_t i = 0; i < definition->body.size(); ++i) {
      total = std::min(total + count_token(*definition, i), max_operations);
    }
    largest = std::max(largest, total);
  }
  unfinished_.erase(name);
  return counts_[name] = largest;
}

int OperationCounter::count_token(const Definition& definition, std::size_t index) {
  const Token& token = definition.body[index];
  if (token.is_any("/ /= %")) return division_cost;
  if (token.is_any("+ - * += -= *= < > <= >= == != ?")) return 1;
  if (!token.is_name()) return 0;
  if (symbol_table_.has_macro(token.text)) return count(token.text);
  if (token_at(definition.body, index + 1).text != "(") return 0;

  const std::size_t bodies = symbol_table_.find_definitions(token.text).size();
  if (bodies == 0) return get_builtin_cost(token);
  if (bodies == 1 && unfinished_.contains(token.text)) {
    throw InputError(lines_[token.line],
                     fmt::format("'{}' ends up calling itself, which OpenCL C forbids; use a loop", token.text));
  }
  return count(token.text);
}

}  // namespace halocline
