// Finds the cell in which a formula of space and time varies most, so that it can be analysed as a function of time.
#pragma once

#include <optional>

#include "problem/formula.hpp"

namespace halocline {

struct SiteSearch {
  Grid grid;                  // its cell centres are the candidate sites
  int time_occurrence = 0;    // each occurrence of t may describe a separate feature in another region
  bool prefers_high = false;  // which half wins a tie; a moving feature is found at both ends of its path
};

// Empty if `formula` is constant in time at every site during `span`.
std::optional<Formula::Site> find_varying_site(const Formula& formula, const SiteSearch& search, Interval span);

}  // namespace halocline
