// Maps the line numbers in an OpenCL build log to the plugin's source files.
#pragma once

#include <string>

#include "problem/plugin.hpp"

namespace halocline {

// Rewrites `log` so that its errors name the user's files and lines. `plugin.code` is the last part of the compiled
// program and starts at its line `first_line` (1-based).
std::string map_build_log(const std::string& log, const Plugin& plugin, int first_line);

}  // namespace halocline
