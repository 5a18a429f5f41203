#include "io/csv_cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "common/characters.hpp"

namespace halocline {
namespace {

using namespace std::string_view_literals;

constexpr std::array spreadsheet_errors{"#N/A"sv,  "#DIV/0!"sv, "#VALUE!"sv, "#REF!"sv,
                                        "#NUM!"sv, "#NAME?"sv,  "#NULL!"sv};
constexpr std::array missing_values{"NA"sv, "N/A"sv, "n/a"sv, "null"sv, "NULL"sv, "None"sv};

bool starts_with_error(std::string_view text) {
  return std::ranges::any_of(spreadsheet_errors, [&](std::string_view error) { return text.starts_with(error); });
}

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop != end || error == std::errc::invalid_argument) return std::nullopt;
  if (error != std::errc::result_out_of_range) return value;
  const bool tiny = text.find('-', 1) != std::string_view::npos;
  return tiny ? 0 : HUGE_VAL;
}

}  // namespace

std::string_view strip_comment(std::string_view line) {
  if (line.starts_with('%') || line.starts_with("//")) return {};
  const std::size_t hash = line.find('#');
  return hash == std::string_view::npos || starts_with_error(line.substr(hash)) ? line : line.substr(0, hash);
}

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  bool quoted = false;
  for (std::size_t begin = 0, i = 0; i <= line.size(); ++i) {
    if (i < line.size()) {
      if (line[i] == '"') quoted = !quoted;
      if (quoted || (line[i] != separator && (separator != ' ' || line[i] != '\t'))) continue;
    }
    std::string_view cell = trim(line.substr(begin, i - begin));
    begin = i + 1;
    if (cell.empty() && separator == ' ') continue;
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') {
      cell = trim(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::optional<double> parse_number(std::string_view cell) {
  if (const auto value = parse_plain(cell)) return value;
  if (starts_with_error(cell) || std::ranges::contains(missing_values, cell)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  std::string plain(cell);
  if (plain.starts_with(minus_sign)) plain.replace(0, minus_sign.size(), 1, '-');
  if (plain.starts_with('+') && !plain.starts_with("+-")) plain.erase(0, 1);
  for (char& character : plain) {
    if (character == ',') character = '.';
    if (character == 'D' || character == 'd') character = 'e';  // Fortran's exponent
  }
  return parse_plain(plain);
}

}  // namespace halocline
