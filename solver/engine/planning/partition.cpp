#include "engine/planning/partition.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace halocline {

std::vector<Range> partition(Index slice_count, const std::vector<PartitionConstraint>& constraints,
                             Index min_slice_count) {
  const auto get_clamped_size = [&](const PartitionConstraint& constraint, double scale) {
    return std::clamp(constraint.weight * scale, static_cast<double>(min_slice_count),
                      static_cast<double>(constraint.max_slice_count));
  };
  // Bisects for the slices per unit of weight at which the clamped sizes add up to `slice_count`.
  double low = 0;
  double high =
      static_cast<double>(slice_count) / std::ranges::min(constraints, {}, &PartitionConstraint::weight).weight;
  for (double middle = high / 2; low < middle && middle < high; middle = low / 2 + high / 2) {
    double total = 0;
    for (const PartitionConstraint& constraint : constraints) total += get_clamped_size(constraint, middle);
    (total < static_cast<double>(slice_count) ? low : high) = middle;
  }

  // Rounds down, and assigns each remaining slice to the worker that would finish it first.
  std::vector<Index> sizes;
  for (const PartitionConstraint& constraint : constraints)
    sizes.push_back(static_cast<Index>(get_clamped_size(constraint, low)));
  for (Index remaining = slice_count - std::reduce(sizes.begin(), sizes.end()); remaining > 0; --remaining) {
    std::size_t earliest = 0;
    const auto get_finish_time = [&](std::size_t n) {
      return sizes[n] < constraints[n].max_slice_count ? static_cast<double>(sizes[n] + 1) / constraints[n].weight
                                                       : INFINITY;
    };
    for (std::size_t n = 1; n < constraints.size(); ++n)
      earliest = get_finish_time(n) < get_finish_time(earliest) ? n : earliest;
    ++sizes[earliest];
  }
  std::vector<Range> ranges;
  for (Index begin = 0; const Index size : sizes) {
    ranges.push_back({begin, begin + size});
    begin += size;
  }
  return ranges;
}

std::vector<Range> move_boundaries_towards(const std::vector<Range>& current, const std::vector<Range>& target) {
  // All boundaries move by the same fraction, so each slab's size stays between its current and its target size.
  double fraction = 1;
  for (std::size_t n = 1; n < current.size(); ++n) {
    const Index distance = target[n].begin - current[n].begin;
    const Index max_distance = current[distance > 0 ? n : n - 1].size() - 1;
    if (std::abs(distance) > max_distance)
      fraction = std::min(fraction, static_cast<double>(max_distance) / static_cast<double>(std::abs(distance)));
  }
  std::vector<Range> moved = current;
  for (std::size_t n = 1; n < current.size(); ++n) {
    const auto distance = static_cast<double>(target[n].begin - current[n].begin);
    moved[n - 1].end = moved[n].begin += static_cast<Index>(std::floor(fraction * distance + 0.5));
  }
  return moved;
}

}  // namespace halocline
