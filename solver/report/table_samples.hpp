// diagnostics.csv or probes.csv, downsampled for plotting.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace halocline {

struct TableSamples {
  std::vector<double> times;
  std::vector<std::string> names;
  std::vector<std::vector<double>> columns;  // a value per time
  bool thinned = false;                      // rows or columns were left out
};

// Keeps the first and the last row, and about `max_values` values. Columns come in groups of `group_size`, such as
// one probe's fields, which stay or go together. A missing file gives no columns.
TableSamples sample_table(const std::filesystem::path& path, std::size_t group_size, std::size_t max_values);

}  // namespace halocline
