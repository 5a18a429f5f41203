// Reads what a plugin's comments say: its description and its `//@` directives.
#pragma once

#include <map>
#include <string>

#include "plugin/tokens.hpp"
#include "problem/plugin.hpp"

namespace halocline {

// Where each directive that declares no name was written, by keyword.
using SettingLocations = std::map<std::string, Location>;

// Fills the plugin's declarations and settings from `text`, the tokens of `plugin.text`.
SettingLocations read_directives(const TokenizedText& text, Plugin& plugin);

// The comment that opens the plugin's own file, up to the first directive or empty line, without comment marks.
std::string read_description(const TokenizedText& text, const Plugin& plugin);

}  // namespace halocline
