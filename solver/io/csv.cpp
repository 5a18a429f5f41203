#include "io/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/characters.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "io/array_shape.hpp"
#include "io/csv_cells.hpp"

namespace halocline {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view digits = "0123456789";
constexpr std::string_view lone_empty_cell = "\"\"";  // how a missing value is written in a table of one column

// Calls `visit(line, number)` for each line that holds more than separators and a comment.
template <typename Visit>
void for_each_line(std::string_view text, Visit visit) {
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    const std::string_view line = strip_comment(whole);
    if (trim(line).find_first_not_of(" \t,;|\"") != npos || line == lone_empty_cell) visit(line, number);
  }
}

bool is_number(std::string_view cell) { return parse_number(cell).has_value(); }

bool is_text(std::string_view cell) { return !cell.empty() && !is_number(cell); }

bool starts_like_number(std::string_view cell) {
  if (cell >= "\uFF10" && cell < "\uFF1A") return true;  // the full-width digits of East Asian keyboards
  return is_number(cell) || (!cell.empty() && cell.find_first_of(digits) == cell.find_first_not_of("+-.~<>($") &&
                             cell.find_first_of(digits) != npos);
}

// Whether the point or comma at index `mark` of `cell` could be a thousands separator, as in 12,345.
bool could_be_grouped(std::string_view cell, std::size_t mark) {
  const std::size_t first = cell.find_first_not_of("+-");
  return mark > first && mark - first <= 3 && cell[first] != '0' && cell.size() - mark == 4 &&
         cell.find_first_not_of(digits, mark + 1) == npos;
}

// Detects the separator from `last_row`, which unlike the first rows cannot be a title or a header.
char find_separator(std::string_view last_row) {
  Cells cells;
  const auto splits = [&](char separator) {
    split_cells(last_row, separator, cells);
    return cells.size() > 1;
  };
  for (const char separator : {';', '|'}) {
    if (last_row.contains(separator)) return separator;
  }
  const auto all_whole_numbers = [&] {
    return std::ranges::all_of(cells, [](std::string_view cell) {
      return cell.empty() || (is_number(cell) && cell.front() != ',' && cell.back() != ',');
    });
  };
  if (splits('\t') && all_whole_numbers()) return '\t';
  if (splits(' ') && all_whole_numbers()) return ' ';
  return splits(',') || trim(last_row).ends_with(',') ? ',' : ' ';
}

class TableParser {
 public:
  TableParser(std::string file, std::string_view last_row)
      : file_(std::move(file)), separator_(find_separator(last_row)) {
    split_cells(last_row, separator_, cells_);
    margin_ = count_leading_empty();
  }

  void add_line(std::string_view line, int number) {
    split_cells(line, separator_, cells_);
    if (line == lone_empty_cell && table_.lines.empty()) cells_ = {line};
    if (line == lone_empty_cell && table_.columns == 1) reject_cell("", number, 0);
    if (cells_.empty()) return;
    if (table_.lines.empty() && !start_data(line, number)) return;
    const auto row = std::span(cells_).subspan(std::min(margin_, count_leading_empty()));
    for (std::size_t column = 0; column < row.size(); ++column) add_value(row[column], number, column);
    if (cells_.size() != margin_ + table_.columns || row.size() != table_.columns) {
      throw InputError({file_, number},
                       fmt::format("this row has {} values but line {} has {}; give every row the same columns{}",
                                   row.size(), table_.lines.front(), table_.columns,
                                   separator_ == ';' ? "" : ", and write decimals with a point"));
    }
    table_.lines.push_back(number);
  }

  Table finish(Columns expected) {
    if (table_.lines.empty()) reject_without_data();
    if (header_.size() == margin_ + table_.columns) {
      table_.names.assign(header_.end() - static_cast<Index>(table_.columns), header_.end());
    }
    check_marks();
    if (expected == Columns::any) check_commas_separate();
    drop_row_numbers();
    return std::move(table_);
  }

 private:
  // The first use of a decimal point or comma, and whether every use could group thousands instead.
  struct Mark {
    int line = 0;
    std::string_view cell;
    bool could_group = true;
  };

  [[nodiscard]] std::size_t count_leading_empty() const {
    return std::ranges::find_if_not(cells_, &std::string_view::empty) - cells_.begin();
  }

  [[noreturn]] void reject_cell(std::string_view cell, int line, std::size_t column) const {
    const std::string what = cell.empty() ? "is empty"
                                          : fmt::format("holds {}, which is not a {}number", excerpt(cell),
                                                        is_number(cell) ? "finite " : "");
    throw InputError({file_, line},
                     fmt::format("column {} {}; write a plain number, without units or thousands separators",
                                 margin_ + column + 1, what));
  }

  void reject_text_in_header() const {
    const auto text = std::ranges::find_if(header_, is_text);
    if (text != header_.end()) reject_cell(*text, header_line_, text - header_.begin());
  }

  [[noreturn]] void reject_without_data() const {
    if (std::ranges::any_of(header_, starts_like_number)) reject_text_in_header();
    throw InputError({file_}, "there is no row of numbers; give one number per cell");
  }

  // pandas heads unnamed columns 0, 1, 2, and leaves the cell above its row numbers empty.
  [[nodiscard]] bool is_column_index_header() const {
    if (margin_ > 0 || !header_.empty() || !cells_.front().empty()) return false;
    for (std::size_t i = 1; i < cells_.size(); ++i) {
      if (cells_[i] != std::to_string(i - 1)) return false;
    }
    return true;
  }

  // Whether the presumed header is a number with text, such as `1.5 m`, or `about 1.5` below the real header.
  [[nodiscard]] bool header_is_annotated_value() const {
    if (header_.size() == 1) return header_[0] == lone_empty_cell;
    return header_.size() == 2 && (is_number(header_[0]) || (text_rows_ > 1 && is_number(header_[1])));
  }

  // Returns false if `line` is a title or a header. Throws if the presumed header looks like a data row with a typing
  // error, which would otherwise be dropped silently.
  bool start_data(std::string_view line, int number) {
    const bool has_text = std::ranges::any_of(cells_, is_text);
    if (has_text) reject_other_separator(line, number);
    if (has_text || is_column_index_header()) {
      header_ = cells_;
      header_line_ = number;
      ++text_rows_;
      return false;
    }
    const auto numeric = static_cast<std::size_t>(std::ranges::count_if(header_, starts_like_number));
    if (header_.size() == cells_.size() && numeric > 0 && 2 * numeric >= header_.size()) reject_text_in_header();
    if (cells_.size() == 1 && header_line_ == number - 1 && header_is_annotated_value()) reject_text_in_header();
    margin_ = count_leading_empty();
    table_.columns = cells_.size() - margin_;
    return true;
  }

  void reject_other_separator(std::string_view line, int number) const {
    const bool only_numbers = line.find_first_not_of("0123456789+-.eE,;| \t") == npos;
    if (only_numbers && std::ranges::any_of(cells_, starts_like_number)) {
      throw InputError({file_, number},
                       "this row is not plain numbers separated like the last row's; use one separator throughout, "
                       "and no thousands separators or dates");
    }
  }

  void add_value(std::string_view cell, int line, std::size_t column) {
    const std::optional<double> value = parse_number(cell);
    if (!value || !std::isfinite(*value)) reject_cell(cell, line, column);
    table_.values.push_back(*value);
    const auto* const found =
        std::ranges::find_if(cell, [](char character) { return character == '.' || character == ','; });
    if (found == cell.end()) return;
    Mark& mark = *found == '.' ? point_ : comma_;
    if (mark.line == 0) mark = {line, cell};
    mark.could_group = mark.could_group && could_be_grouped(cell, found - cell.begin());
  }

  void check_marks() const {
    if (point_.line > 0 && comma_.line > 0) {
      throw InputError({file_, comma_.line},
                       fmt::format("'{}' has a comma but '{}' on line {} has a point; use one decimal mark and no "
                                   "thousands separators",
                                   comma_.cell, point_.cell, point_.line));
    }
    const Mark& unusual = separator_ == ';' ? point_ : comma_;
    if (unusual.line > 0 && unusual.could_group) {
      throw InputError({file_, unusual.line},
                       fmt::format("'{}' may have a decimal mark or a thousands separator; remove the separator or "
                                   "add a fourth decimal",
                                   unusual.cell));
    }
  }

  // Two unnamed columns of integers look just like one column with decimal commas.
  void check_commas_separate() const {
    if (separator_ != ',' || table_.columns != 2 || !table_.names.empty() || point_.line + comma_.line > 0) return;
    for (std::size_t i = 1; i < table_.values.size(); i += 2) {
      if (table_.values[i] < 0) return;
    }
    throw InputError({file_, table_.lines.front()},
                     "each row may be two integers or one number with a decimal comma; write decimals with a point, "
                     "or add a header that names both columns");
  }

  // pandas and R number the rows in a first column that has no name.
  void drop_row_numbers() {
    if (table_.names.size() < 2 || !table_.names.front().empty()) return;
    std::vector<double> kept;
    for (std::size_t row = 0; row < table_.lines.size(); ++row) {
      const auto values = std::span(table_.values).subspan(row * table_.columns, table_.columns);
      if (values.front() != table_.values.front() + static_cast<double>(row)) return;
      kept.insert(kept.end(), values.begin() + 1, values.end());
    }
    table_.values = std::move(kept);
    table_.names.erase(table_.names.begin());
    --table_.columns;
  }

  std::string file_;
  char separator_;
  Table table_;
  Cells cells_;
  Cells header_;  // the last row of text above the data
  int header_line_ = 0;
  int text_rows_ = 0;
  std::size_t margin_ = 0;  // empty columns to the left of the data
  Mark point_;
  Mark comma_;
};

class TableArray : public ArraySource {
 public:
  TableArray(Table table, std::string file)
      : shape_{std::ssize(table.lines), static_cast<Index>(table.columns)},
        values_(std::move(table.values)),
        file_(std::move(file)) {
    if (shape_[0] == 1 || shape_[1] == 1) shape_ = {std::ssize(values_)};
  }

  [[nodiscard]] Shape shape() const override { return shape_; }

  void read(Index first, std::span<std::byte> values, Precision precision, int /*channel*/) const override {
    const double* const stored = values_.data() + get_covered_range(shape_, first, values.size(), precision).begin;
    fill_reals(values, precision, [stored](std::size_t i) { return stored[i]; });
    require_finite(values, precision, first, shape_, file_);
  }

 private:
  Shape shape_;
  std::vector<double> values_;
  std::string file_;
};

void keep_column(Table& table, const std::string& name, const std::string& file) {
  const auto found = std::ranges::find(table.names, name);
  if (found == table.names.end()) {
    throw InputError({file}, fmt::format("no column is named {}; {}", excerpt(name),
                                         table.names.empty() ? "add a header" : suggest(name, table.names)));
  }
  const auto column = static_cast<std::size_t>(found - table.names.begin());
  for (std::size_t row = 0; row < table.lines.size(); ++row)
    table.values[row] = table.values[row * table.columns + column];
  table.values.resize(table.lines.size());
  table.columns = 1;
}

}  // namespace

Table parse_table(std::string_view text, const std::string& file, Columns expected) {
  std::string_view last_row;
  for_each_line(text, [&](std::string_view line, int /*number*/) {
    const std::size_t start = line.find_first_not_of(" \t,;|\"+-.");
    if (last_row.empty() || (start != npos && digits.contains(line[start])) || line.starts_with(minus_sign)) {
      last_row = line;
    }
  });
  TableParser parser(file, last_row);
  for_each_line(text, [&](std::string_view line, int number) { parser.add_line(line, number); });
  return parser.finish(expected);
}

std::shared_ptr<const ArraySource> table_as_array(Table table, const std::string& column, const std::string& file) {
  if (!column.empty()) keep_column(table, column, file);
  // A profile such as final.csv would otherwise be read as a 2D array that includes its coordinate column.
  if (table.columns > 1 && !table.names.empty() && (table.names[0].empty() || lower_case(table.names[0]) == "x")) {
    throw InputError(
        {file}, fmt::format("the first column holds positions or labels; name the column of values, as in file({}:{})",
                            file, table.names.back()));
  }
  return std::make_shared<TableArray>(std::move(table), file);
}

}  // namespace halocline
