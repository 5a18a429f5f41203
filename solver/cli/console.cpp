#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <boost/algorithm/string/trim.hpp>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "common/error.hpp"

namespace halocline {
namespace {

std::atomic<int> write_error = 0;

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) write_error = errno;
}

void check_stdout_errors() {
  print("");
  if (write_error == 0 || write_error == EPIPE) return;
  throw SystemError(
      fmt::format("standard output: {}; send it somewhere else", std::generic_category().message(write_error)));
}

std::string format_table(const Table& rows, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("{:<{}}  ", row[i], widths[i]);
    text += boost::trim_right_copy(line) + "\n";
  }
  return text;
}

}  // namespace halocline
