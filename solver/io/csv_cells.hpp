// Splits a line of a text table into cells and reads a cell as a number, whatever the locale.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace halocline {

// Returns the line without its comment. A spreadsheet error value such as #N/A does not start a comment.
std::string_view strip_comment(std::string_view line);

// Replaces `cells` with the line's trimmed and unquoted cells, less the empty ones at its end.
// A space as `separator` stands for any run of blanks.
void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells);

// Accepts a decimal point or comma. Returns NaN for the usual spellings of a missing value, and nullopt for other text.
std::optional<double> parse_number(std::string_view cell);

}  // namespace halocline
