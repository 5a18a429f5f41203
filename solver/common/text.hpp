// Reads text input files, and suggests corrections for misspelled names.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"

namespace halocline {

// Returns the UTF-8 text of `path`, without a byte-order mark and with "\n" line ends. Throws InputError at `named_at`
// if the file is unreadable, is not text or exceeds `max_bytes`.
std::string read_text_file(const std::filesystem::path& path, std::uintmax_t max_bytes, const Location& named_at = {});

// Returns the hint for the name `unknown`: "did you mean 'x'?" if one of `known` is close, else "choose from a, b, c".
std::string suggest(std::string_view unknown, const std::vector<std::string>& known);

}  // namespace halocline
