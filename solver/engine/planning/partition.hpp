// Distributes the grid's slices among workers.
#pragma once

#include <vector>

#include "common/grid.hpp"

namespace halocline {

struct PartitionConstraint {
  double weight = 1;
  Index max_slice_count = 0;
};

// Consecutive ranges in proportion to the weights, each with from `min_slice_count` to its `max_slice_count` slices.
std::vector<Range> partition(Index slice_count, const std::vector<PartitionConstraint>& constraints,
                             Index min_slice_count);

// The partition closest to `target` that is reachable from `current` by moving slices only between neighbours.
std::vector<Range> move_boundaries_towards(const std::vector<Range>& current, const std::vector<Range>& target);

}  // namespace halocline
