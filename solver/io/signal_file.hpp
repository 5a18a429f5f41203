// Reads a Signal from a table with the columns t and value.
#pragma once

#include <filesystem>

#include "common/error.hpp"
#include "problem/signal.hpp"

namespace halocline {

// An unreadable `path` is reported at `named_at`.
Signal read_signal(const std::filesystem::path& path, const Location& named_at);

}  // namespace halocline
