// A commented config that runs any plugin, made from the plugin's own directives.
#pragma once

#include <string>

#include "problem/plugin.hpp"

namespace halocline {

// Returns 2 if the plugin supports 2D, which gives an informative picture at low cost.
int get_preferred_dimensions(const Plugin& plugin);

// `named` is the value of the config's `plugin` key. Parameters without a default get `placeholder_value`, which is not
// 1 by default because formulas often divide by a parameter minus 1.
std::string create_sample_config(const Plugin& plugin, const std::string& named, int dims,
                                 double placeholder_value = 1.5);

}  // namespace halocline
