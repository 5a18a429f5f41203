// Tables of numbers in .csv and .txt files, as people and spreadsheets save them.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "problem/array_source.hpp"

namespace halocline {

constexpr std::uintmax_t max_table_bytes = std::uintmax_t{1} << 30;

struct Table {
  std::size_t columns = 0;
  std::vector<double> values;      // row after row, all finite
  std::vector<int> lines;          // the line number of each row
  std::vector<std::string> names;  // from the header, if it has one name per column
};

// With `several`, a row such as "1,5" is two columns and not an ambiguous decimal comma.
enum class Columns { any, several };

// `text` comes from read_text_file. `file` is the file name for error messages.
Table parse_table(std::string_view text, const std::string& file, Columns expected = Columns::any);

// Returns the named column, or the whole table if the name is empty. One row or one column is 1D, anything else 2D.
std::shared_ptr<const ArraySource> table_as_array(Table table, const std::string& column, const std::string& file);

}  // namespace halocline
