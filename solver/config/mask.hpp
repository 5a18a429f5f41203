// Reads a mask: a pattern of zeros and ones, written as nested lists.
#pragma once

#include "config/settings.hpp"
#include "problem/problem.hpp"

namespace halocline {

// A mask with more axes than `dims` is rejected, unless `cut_to_fit` takes its centre along them.
Mask read_mask(const Entry& entry, int dims, bool cut_to_fit);

}  // namespace halocline
