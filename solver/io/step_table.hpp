// A CSV file with a row per recorded step: diagnostics.csv and probes.csv.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "common/file.hpp"

namespace halocline {

// One line of CSV, with its line end. Each cell stays one cell of text, also in a spreadsheet.
std::string format_csv_line(const std::vector<std::string>& cells);

// The cells of the next line that format_csv_line wrote. Empty at the end of the stream, and for a line without a line
// end.
std::optional<std::vector<std::string>> read_csv_line(std::istream& stream);

class StepTable {
 public:
  // Throws InputError if there is a table at `path` with other columns. With `allows_added_columns`, it may lack some.
  static void require_columns(const std::filesystem::path& path, const std::vector<std::string>& columns,
                              bool allows_added_columns = false);
  // Rewrites a table at `path` that lacks some of `columns`. Its rows get nan in those.
  static void add_missing_columns(const std::filesystem::path& path, const std::vector<std::string>& columns);

  // `columns` follow the columns step and time. With `keep_through`, the complete rows of an existing file up to that
  // step are kept; otherwise the table starts empty.
  StepTable(const std::filesystem::path& path, const std::vector<std::string>& columns,
            std::optional<Index> keep_through = std::nullopt);
  ~StepTable();  // flushes, but cannot report a failure

  // A step that the table already has is not added again.
  void add(Index step, double time, std::span<const double> values);
  void flush();                        // writes buffered rows to the file
  void sync() const { file_.sync(); }  // writes flushed rows to disk; thread-safe

 private:
  void keep_rows(Index through);

  File file_;
  Index size_ = 0;
  std::string buffer_;
  Index last_step_ = -1;
};

}  // namespace halocline
