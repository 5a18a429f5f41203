// Norms of the difference between two solutions, on the same grid or on one with half the spacing.
#pragma once

#include <array>
#include <vector>

#include "problem/problem.hpp"

namespace halocline {

// The mean, the root mean square and the largest of a difference's magnitudes.
using Norms = std::array<double, 3>;

Norms distance(const std::vector<double>& first, const std::vector<double>& second);

// A field of `fine` at the centres of the grid with twice the spacing. The interpolation is of order 8, since a mean
// of two cells would hide any order above 2.
std::vector<double> coarsen(std::vector<double> values, const Problem& fine);

}  // namespace halocline
