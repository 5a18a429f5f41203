#include "engine/stepping/forcing_site.hpp"

#include <vector>

#include "common/box.hpp"

namespace halocline {
namespace {

// Overestimated bounds lead the search into boxes without variation. This limits the backtracking.
constexpr int max_split_count = 1024;

Formula::Site get_first_site(const Grid& grid, const Box& box) {
  Formula::Site site;
  for (int axis = grid.dims - 1; axis >= 0; --axis) {
    site.position[axis] = grid.centre(axis, box.begin[axis]);
    site.cell_number = site.cell_number * grid.cells[axis] + box.begin[axis];
  }
  return site;
}

}  // namespace

std::optional<Formula::Site> find_varying_site(const Formula& formula, const SiteSearch& search, Interval span) {
  const Grid& grid = search.grid;
  const auto bound_variation = [&](const Box& box) {
    Formula::Domain domain{.time = span, .time_occurrence = search.time_occurrence};
    for (int axis = 0; axis < grid.dims; ++axis) {
      domain.position[axis] = {grid.centre(axis, box.begin[axis]), grid.centre(axis, box.end[axis] - 1)};
    }
    if (box.volume() == 1) domain.cell_number = get_first_site(grid, box).cell_number;
    return formula.bound(domain).time_variation;
  };

  // A depth-first search, in which the half with the larger bound comes first.
  std::vector<Box> pending{{{}, grid.cells}};
  if (bound_variation(pending.back()) == 0) return std::nullopt;
  for (int split_count = 0; !pending.empty(); ++split_count) {
    const Box box = pending.back();
    pending.pop_back();
    if (box.volume() == 1 || split_count == max_split_count) return get_first_site(grid, box);

    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int candidate) { return box.extent(candidate); });
    std::array halves{box, box};
    halves[0].end[axis] = halves[1].begin[axis] = box.begin[axis] + box.extent(axis) / 2;
    const std::array variations{bound_variation(halves[0]), bound_variation(halves[1])};
    const bool is_high_first = variations[0] == variations[1] ? search.prefers_high : variations[1] > variations[0];
    for (const bool is_high : {!is_high_first, is_high_first}) {
      if (variations[is_high ? 1 : 0] > 0) pending.push_back(halves[is_high ? 1 : 0]);
    }
  }
  return std::nullopt;
}

}  // namespace halocline
