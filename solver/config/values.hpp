// Reads an entry's text as a number, a count, a list, a keyword, a formula or a file's name.
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/grid.hpp"
#include "config/formula_parser.hpp"
#include "config/settings.hpp"
#include "problem/limits.hpp"

namespace halocline {

// A part of an entry's value, to be read by itself.
inline Entry make_subentry(const Entry& entry, const std::string& text) {
  return {entry.key, text, entry.where, entry.overridden};
}

bool is_auto(const Entry& entry);
// Returns the index in `choices` of the keyword in `entry`. Throws InputError if there is none.
std::size_t read_keyword(const Entry& entry, const std::vector<std::string>& choices);

// Returns the value that `choices` pairs with the keyword in `entry`.
template <typename Enum>
Enum read_enum(const Entry& entry, const std::vector<std::pair<std::string, Enum>>& choices) {
  std::vector<std::string> keywords(choices.size());
  std::ranges::transform(choices, keywords.begin(), [](const auto& choice) { return choice.first; });
  return choices[read_keyword(entry, keywords)].second;
}

struct FileName {
  std::filesystem::path path;
  std::string dataset;
};

// The file in `file(PATH)` or `file(PATH:DATASET)`. Empty for any other value.
std::optional<FileName> read_file_name(const Entry& entry, const std::filesystem::path& directory);

// What a formula may depend on.
enum class Varies { never, in_time, in_space, in_space_and_time };

// Reads the values that may use constant parameters.
class ValueReader {
 public:
  explicit ValueReader(Precision precision) : precision_(precision) {}

  void define_constant(const std::string& name, double value) { scope_.constants[name] = value; }
  void define_varying(const std::string& name) { scope_.varying.insert(name); }

  // The formula's constants must be finite in the run's precision. With `allow_infinity` it may also be `inf` or
  // `-inf`.
  [[nodiscard]] Formula formula(const Entry& entry, Varies varies, bool allow_infinity = false) const;
  [[nodiscard]] double number(const Entry& entry) const;
  [[nodiscard]] double positive(const Entry& entry) const;
  [[nodiscard]] Index count(const Entry& entry, Index min_value, Index max_value = limits::count) const;
  // `allow_single` means that a single number is a valid value, which makes `2,5` ambiguous.
  [[nodiscard]] std::vector<double> numbers(const Entry& entry, bool allow_single) const;
  // Reads a list of integers, each from `min_value` to `max_value`.
  [[nodiscard]] std::vector<Index> counts(const Entry& entry, Index min_value = 1,
                                          Index max_value = limits::count) const;

 private:
  Precision precision_;
  FormulaScope scope_;
};

}  // namespace halocline
