#include "config/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/text.hpp"
#include "config/formula_parser.hpp"
#include "config/value_tokenizer.hpp"

namespace halocline {
namespace {

// Whether `word` could be one number with a decimal comma, such as `-2,5` or `1,5e-3`.
bool has_decimal_comma(std::string_view word) {
  if (word.ends_with(',')) word.remove_suffix(1);
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  const std::size_t comma = word.find_first_not_of("0123456789");
  if (comma == 0 || comma >= word.size() - 1 || word[comma] != ',' || !is_digit(word[comma + 1])) return false;
  return word.find_first_of(".,", comma + 1) == std::string_view::npos;
}

// The colon before a dataset or column. Any other colon belongs to the path.
std::size_t find_dataset_colon(std::string_view argument) {
  for (std::size_t i = argument.find(':'); i != std::string_view::npos; i = argument.find(':', i + 1)) {
    const std::string path = lower_case(unquote(trim(argument.substr(0, i))));
    for (const char* extension : {".h5", ".hdf5", ".csv", ".txt", ".tsv", ".npy", ".png"}) {
      if (path.ends_with(extension)) return i;
    }
  }
  return argument.size();
}

}  // namespace

bool is_auto(const Entry& entry) { return lower_case(entry.text) == "auto"; }

std::size_t read_keyword(const Entry& entry, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, lower_case(entry.text));
  if (found == choices.end()) {
    throw InputError(entry.where,
                     fmt::format("unknown {} {}; {}", entry.key, excerpt(entry.text), suggest(entry.text, choices)));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

std::optional<FileName> read_file_name(const Entry& entry, const std::filesystem::path& directory) {
  const std::optional<Call> call = split_call(entry.text);
  if (!call || call->name != "file" || !entry.text.ends_with(')')) return std::nullopt;
  const std::string_view argument = unquote(call->arguments);
  const std::size_t colon = find_dataset_colon(argument);
  const std::string_view path = unquote(trim(argument.substr(0, colon)));
  if (path.empty()) throw InputError(entry.where, "file() names no file; write file(PATH)");
  return FileName{directory / path, std::string(trim(argument.substr(std::min(colon + 1, argument.size()))))};
}

Formula ValueReader::formula(const Entry& entry, Varies varies, bool allow_infinity) const {
  FormulaScope scope = scope_;
  scope.space = varies == Varies::in_space || varies == Varies::in_space_and_time;
  scope.time = varies == Varies::in_time || varies == Varies::in_space_and_time;
  Formula formula = parse_formula(entry.text, scope, entry.where);
  if (!formula.is_finite()) {
    if (allow_infinity && formula.is_constant()) return formula;
    throw InputError(entry.where,
                     fmt::format("{} is not finite; look for a division by zero or an overflow", excerpt(entry.text)));
  }
  if (precision_ == Precision::single && formula.is_constant() &&
      std::abs(formula.evaluate()) > std::numeric_limits<float>::max()) {
    throw InputError(
        entry.where,
        fmt::format("{} is too large for a float; rescale the problem or use precision = double", excerpt(entry.text)));
  }
  return formula;
}

double ValueReader::number(const Entry& entry) const { return formula(entry, Varies::never).evaluate(); }

double ValueReader::positive(const Entry& entry) const {
  const double value = number(entry);
  if (value <= 0) throw InputError(entry.where, fmt::format("{} is {}; give a value above 0", entry.key, value));
  return value;
}

Index ValueReader::count(const Entry& entry, Index min_value, Index max_value) const {
  const double value = number(entry);
  const double whole = std::round(value);
  // A quotient such as 0.3 / 0.1 differs from its integer by a rounding error.
  const double rounding = std::min(4 * std::numeric_limits<double>::epsilon() * std::abs(whole), 1e-3);
  if (std::abs(value - whole) > rounding || whole < static_cast<double>(min_value) ||
      whole > static_cast<double>(max_value)) {
    throw InputError(entry.where, fmt::format("{} is {}; give a whole number from {} to {}", entry.key, value,
                                              min_value, max_value));
  }
  if (entry.text.ends_with(".000") && whole != 0) {
    throw InputError(entry.where, fmt::format("the point in {} is ambiguous; write the count without separators",
                                              excerpt(entry.text)));
  }
  return static_cast<Index>(whole);
}

std::vector<double> ValueReader::numbers(const Entry& entry, bool allow_single) const {
  const std::string plain = replace_typographic_signs(entry.text);
  const std::string_view text = plain;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(" \t", start), text.size());
    const std::string_view word = text.substr(start, end - start);
    if (has_decimal_comma(word) && (allow_single || word.size() < text.size())) {
      throw InputError(
          entry.where,
          fmt::format("the comma in {} is ambiguous; write a decimal point, or a space between two numbers",
                      excerpt(word)));
    }
  }
  std::vector<double> values;
  for (const std::string& item : split_list(text)) values.push_back(number(make_subentry(entry, item)));
  return values;
}

std::vector<Index> ValueReader::counts(const Entry& entry, Index min_value, Index max_value) const {
  std::vector<Index> values;
  for (const std::string& item : split_list(entry.text)) {
    if (!values.empty() && item.size() > 1 && item[0] == '0' && is_digit(item[1])) {
      throw InputError(entry.where, fmt::format("{} is ambiguous; write each count without a thousands separator",
                                                excerpt(entry.text)));
    }
    values.push_back(count(make_subentry(entry, item), min_value, max_value));
  }
  return values;
}

}  // namespace halocline
