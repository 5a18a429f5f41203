// Finds plugin files and parses them into a Plugin.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "problem/plugin.hpp"

namespace halocline {

// `name_or_path` is a plugin on the search path, or a .cl file relative to `base`. An error in finding or reading the
// file is reported at `named_at`.
Plugin load_plugin(const std::string& name_or_path, const std::filesystem::path& base, const Location& named_at);

// Parses `text` as the content of the file `path`, which gives the plugin its name and the base of its includes.
Plugin parse_plugin(const std::string& text, const std::filesystem::path& path);

// The plugins on the search path, sorted by name (the file's stem). Of two with the same name, the first on the path.
std::vector<std::filesystem::path> list_plugins();

}  // namespace halocline
