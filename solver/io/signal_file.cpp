#include "io/signal_file.hpp"

#include <fmt/core.h>

#include "common/characters.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "io/csv.hpp"

namespace halocline {
namespace {

bool is_time_column(std::string_view name) {
  const std::string_view word = name.substr(0, name.find_first_of(" ([/_"));
  return word == "t" || lower_case(word) == "time";
}

}  // namespace

Signal read_signal(const std::filesystem::path& path, const Location& named_at) {
  const std::string file = path.string();
  const Table table = parse_table(read_text_file(path, max_table_bytes, named_at), file, Columns::several);
  if (table.columns != 2 || table.lines.size() < 2) {
    throw InputError({file, table.lines.front()},
                     fmt::format("this table has {} rows and {} columns; give two columns, t and value, and at least "
                                 "two rows",
                                 table.lines.size(), table.columns));
  }
  const bool time_is_second = !table.names.empty() && is_time_column(table.names[1]) && !is_time_column(table.names[0]);
  Signal signal;
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    const double time = table.values[2 * row + (time_is_second ? 1 : 0)];
    if (row > 0 && time <= signal.times.back()) {
      throw InputError({file, table.lines[row]},
                       fmt::format("the time {} does not come after {}; sort the rows by time and remove repeats", time,
                                   signal.times.back()));
    }
    signal.times.push_back(time);
    signal.values.push_back(table.values[2 * row + (time_is_second ? 0 : 1)]);
  }
  return signal;
}

}  // namespace halocline
