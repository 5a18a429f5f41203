// Rejects a `//@` directive under an #if: directives are read before the config that decides the condition.
#pragma once

#include <vector>

#include "common/error.hpp"
#include "plugin/tokens.hpp"

namespace halocline {

// Include guards, and the branches that `#if 0` and `#if 1` select, count as unconditional.
void check_directive_conditions(const TokenizedText& text, const std::vector<Location>& lines);

}  // namespace halocline
