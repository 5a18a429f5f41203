#include "report/table_samples.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/grid.hpp"
#include "report/mapped_file.hpp"

namespace halocline {
namespace {

constexpr Index max_columns = 256;
constexpr std::size_t max_rows = 2000;
constexpr std::size_t max_parsed_bytes = 1 << 21;
constexpr std::size_t time_column = 1;

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Every whole row of a small table; of a large one, rows at even distances and the last.
std::vector<std::string_view> pick_rows(std::string_view text, std::size_t at_least, bool& thinned) {
  text = text.substr(0, text.rfind('\n') + 1);
  if (text.empty()) return {};
  const std::size_t last = text.rfind('\n', text.size() - 2) + 1;
  const std::size_t row_bytes = text.size() - last;
  const std::size_t gap = text.size() / std::max(at_least, max_parsed_bytes / row_bytes);
  thinned = thinned || gap > row_bytes;
  std::vector<std::string_view> rows;
  for (std::size_t start = 0; start < last; start = text.find('\n', std::min(start + gap, last - 1)) + 1) {
    rows.push_back(text.substr(start, text.find('\n', start) - start));
  }
  rows.push_back(text.substr(last, row_bytes - 1));
  return rows;
}

double parse_number(std::string_view cell) {
  double value = NAN;
  std::from_chars(cell.data(), cell.data() + cell.size(), value);
  return value;
}

// Replaces each interior group of `run` values with its minimum and maximum in their original order, so that no peak is
// lost.
std::vector<double> keep_extremes(const std::vector<double>& values, std::size_t run) {
  std::vector<double> kept{values.front()};
  for (std::size_t first = 1; first + 1 < values.size(); first += run) {
    const double* start = values.data() + first;
    const auto [lowest, highest] = std::minmax_element(start, start + std::min(run, values.size() - 1 - first));
    kept.insert(kept.end(), {*std::min(lowest, highest), *std::max(lowest, highest)});
  }
  kept.push_back(values.back());
  return kept;
}

}  // namespace

TableSamples sample_table(const std::filesystem::path& path, std::size_t group_size, std::size_t max_values) {
  if (!std::filesystem::exists(path)) return {};
  const MappedFile file(path);
  std::string_view text = file.bytes();
  std::string_view header = take_until(text, '\n');
  const Index group_stride = divide_up(std::max<Index>(std::ranges::count(header, ',') - 1, 1), max_columns);
  const auto is_kept = [&](std::size_t column) {
    return column > time_column && (column - time_column - 1) / group_size % group_stride == 0;
  };

  TableSamples table;
  table.thinned = group_stride > 1;
  std::size_t width = 0;
  for (; !header.empty(); ++width) {
    const std::string_view name = take_until(header, ',');
    if (is_kept(width)) table.names.emplace_back(name);
  }
  table.columns.resize(table.names.size());
  const std::size_t target_row_count = std::clamp<std::size_t>(max_values / (table.names.size() + 1), 4, max_rows);
  for (std::string_view row : pick_rows(text, target_row_count, table.thinned)) {
    auto kept = table.columns.begin();
    for (std::size_t column = 0; column < width; ++column) {
      const std::string_view cell = take_until(row, ',');
      if (column == time_column) table.times.push_back(parse_number(cell));
      if (is_kept(column)) (kept++)->push_back(parse_number(cell));
    }
  }

  if (table.times.size() <= target_row_count) return table;
  const std::size_t run = 2 * table.times.size() / target_row_count + 1;
  table.times = keep_extremes(table.times, run);
  for (std::vector<double>& column : table.columns) column = keep_extremes(column, run);
  table.thinned = true;
  return table;
}

}  // namespace halocline
