// Expands `#include "file"` on the host, so that a program is one string and any edit changes it.
#pragma once

#include <cstddef>
#include <string>

#include "problem/plugin.hpp"

namespace halocline {

constexpr std::size_t max_plugin_bytes = std::size_t{1} << 20;  // with everything it includes

// Fills `plugin.text` and `plugin.lines` from `text`, the content of the file `plugin.path`.
void expand_includes(const std::string& text, Plugin& plugin);

}  // namespace halocline
