// A problem at ever finer resolutions, for measuring its order of accuracy.
#pragma once

#include <vector>

#include "devices/selection.hpp"
#include "problem/problem.hpp"

namespace halocline {

enum class Refinement {
  both,   // the spacing halves, and dt keeps its share of the stability limit
  space,  // the spacing halves, and all levels take the finest one's dt
  time,   // dt halves
};

// `levels` problems that end at the same time, starting with the grid of `problem`.
// Throws InputError if it has no finer version.
std::vector<Problem> refine(const Problem& problem, const Selection& selection, Refinement refinement, int levels);

}  // namespace halocline
