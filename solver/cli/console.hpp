// Standard output. A failed write never interrupts a command, so a run continues after its pipe is closed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace halocline {

// Writes and flushes.
void print(std::string_view text);

// Throws a SystemError if output was lost for any reason but a closed pipe.
void check_stdout_errors();

// Left-aligned columns. A row's last cell may be of any length without widening its column.
using Table = std::vector<std::vector<std::string>>;
std::string format_table(const Table& rows, std::string_view indent = "");

}  // namespace halocline
