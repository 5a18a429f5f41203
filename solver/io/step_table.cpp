#include "io/step_table.hpp"

#include <fcntl.h>
#include <fmt/compile.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <utility>

#include "common/atomic_file.hpp"
#include "common/error.hpp"

namespace halocline {
namespace {

constexpr std::size_t buffer_bytes = 65536;

bool is_formula(std::string_view text) {
  return text.find_first_of("=+-@\t\r") == 0 && text.find_first_not_of("0123456789.eE+-") != std::string::npos;
}

std::string format_csv_cell(std::string text) {
  if (is_formula(text)) text.insert(text.begin(), '\'');  // prevents a spreadsheet from evaluating it as a formula
  if (text.find_first_of(",;\"#\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::vector<std::string> create_header(std::vector<std::string> columns) {
  columns.insert(columns.begin(), {"step", "time"});
  return columns;
}

// A last line without a line end is the remainder of an interrupted write.
bool read_whole_line(std::istream& stream, std::string& line) { return std::getline(stream, line) && !stream.eof(); }

}  // namespace

std::string format_csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const char* separator = ""; const std::string& cell : cells) {
    line += std::exchange(separator, ",") + format_csv_cell(cell);
  }
  return line + '\n';
}

std::optional<std::vector<std::string>> read_csv_line(std::istream& stream) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (char character = 0; stream.get(character);) {
    if (character == '"' && !(is_quoted && stream.peek() == '"')) {
      is_quoted = !is_quoted;
    } else if (character == '"') {
      cells.back() += static_cast<char>(stream.get());
    } else if (is_quoted || (character != ',' && character != '\n' && character != '\r')) {
      cells.back() += character;
    } else if (character == ',') {
      cells.emplace_back();
    } else if (character == '\n') {
      for (std::string& cell : cells) {
        if (cell.starts_with('\'') && is_formula(std::string_view(cell).substr(1))) cell.erase(0, 1);
      }
      return cells;
    }
  }
  return std::nullopt;
}

void StepTable::require_columns(const std::filesystem::path& path, const std::vector<std::string>& columns,
                                bool allows_added_columns) {
  std::ifstream stored(path, std::ios::binary);
  const auto header = read_csv_line(stored);
  const std::vector<std::string> expected = create_header(columns);
  const auto is_expected = [&](const std::string& name) { return std::ranges::contains(expected, name); };
  if (!header || *header == expected || (allows_added_columns && std::ranges::all_of(*header, is_expected))) return;
  throw InputError({path.string(), 1}, "the resumed run has other columns; restore the config, or move this file away");
}

void StepTable::add_missing_columns(const std::filesystem::path& path, const std::vector<std::string>& columns) {
  std::ifstream stored(path, std::ios::binary);
  const auto header = read_csv_line(stored);
  const std::vector<std::string> expected = create_header(columns);
  if (!header || *header == expected) return;
  std::vector<std::size_t> stored_indices;
  for (const std::string& name : expected) stored_indices.push_back(std::ranges::find(*header, name) - header->begin());
  AtomicFile file(path);
  file.append(format_csv_line(expected));
  while (const auto row = read_csv_line(stored)) {
    std::string line;
    for (const std::size_t index : stored_indices) line += (index < row->size() ? (*row)[index] : "nan") + ',';
    line.back() = '\n';
    file.append(line);
  }
  if (stored.bad()) throw file_error(path, "read it", errno);
  file.commit();
}

StepTable::StepTable(const std::filesystem::path& path, const std::vector<std::string>& columns,
                     std::optional<Index> keep_through)
    : file_(path, O_WRONLY | O_CREAT) {
  if (keep_through) keep_rows(*keep_through);
  file_.truncate(size_);
  if (size_ == 0) buffer_ = format_csv_line(create_header(columns));
  flush();
}

StepTable::~StepTable() {
  try {
    flush();
  } catch (const SystemError&) {
    // A successful run has already flushed, so another exception is propagating.
  }
}

void StepTable::keep_rows(Index through) {
  std::ifstream stored(file_.path(), std::ios::binary);
  if (!stored) throw file_error(file_.path(), "read it", errno);
  std::string line;
  if (read_whole_line(stored, line)) size_ = std::ssize(line) + 1;
  while (read_whole_line(stored, line)) {
    Index step = 0;
    if (std::from_chars(line.data(), line.data() + line.size(), step).ec != std::errc{} || step > through) break;
    size_ += std::ssize(line) + 1;
    last_step_ = step;
  }
  if (stored.bad()) throw file_error(file_.path(), "read it", errno);
}

void StepTable::add(Index step, double time, std::span<const double> values) {
  if (step <= last_step_) return;
  fmt::format_to(std::back_inserter(buffer_), FMT_COMPILE("{},{}"), step, time);
  for (const double value : values) fmt::format_to(std::back_inserter(buffer_), FMT_COMPILE(",{}"), value);
  buffer_ += '\n';
  last_step_ = step;
  if (buffer_.size() >= buffer_bytes) flush();
}

void StepTable::flush() {
  try {
    file_.write(size_, std::as_bytes(std::span(buffer_)));
  } catch (const SystemError&) {
    file_.truncate(size_);  // a truncated number would be read as a wrong value
    throw;
  }
  size_ += std::ssize(buffer_);
  buffer_.clear();
}

}  // namespace halocline
