#include "plugin/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "common/characters.hpp"

namespace halocline {
namespace {

constexpr std::size_t long_name_length = 9;  // from which a name can have two errors

std::string normalize_name(std::string_view name) {
  std::string normalized = lower_case(name);
  std::erase(normalized, '_');
  return normalized;
}

std::size_t count_edits(const std::string& from, const std::string& to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char character : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t substitution = diagonal + (character == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({substitution, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool is_same_spelling(std::string_view name, std::string_view hook) {
  return normalize_name(name) == normalize_name(hook);
}

bool is_similar_spelling(std::string_view name, std::string_view hook) {
  const std::string padded = "_" + std::string(name) + "_";
  if (padded.contains("_" + std::string(hook) + "_") || std::ranges::any_of(name, is_digit)) return false;
  const std::string actual = normalize_name(name), expected = normalize_name(hook);
  return std::ranges::is_permutation(actual, expected) ||
         count_edits(actual, expected) <= (expected.size() < long_name_length ? 1U : 2U);
}

}  // namespace halocline
