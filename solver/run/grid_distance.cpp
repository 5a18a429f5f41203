#include "run/grid_distance.hpp"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

constexpr Index stencil_cells = 8;

// Returns the Lagrange interpolation weights of the cells 0 to `count` - 1 at `position`, in cells.
std::vector<double> compute_lagrange_weights(double position, Index count) {
  std::vector<double> weights(count, 1);
  for (Index n = 0; n < count; ++n) {
    for (Index other = 0; other < count; ++other) {
      if (other != n) weights[n] *= (position - static_cast<double>(other)) / static_cast<double>(n - other);
    }
  }
  return weights;
}

// Halves the resolution along one axis, which has `cells` values with the stride `pitch`.
std::vector<double> coarsen_axis(const std::vector<double>& fine, Index cells, Index pitch, bool periodic) {
  const Index count = periodic ? stencil_cells : std::min(stencil_cells, cells);
  const Index lines = std::ssize(fine) / (cells * pitch);
  std::vector<double> coarse(fine.size() / 2);
  for (Index cell = 0; cell < cells / 2; ++cell) {
    const Index centred = 2 * cell + 1 - count / 2;
    const Index first = periodic ? centred : std::clamp<Index>(centred, 0, cells - count);
    const std::vector<double> weights = compute_lagrange_weights(static_cast<double>(2 * cell - first) + 0.5, count);
    for (Index line = 0; line < lines; ++line) {
      for (Index n = 0; n < count; ++n) {
        const Index from = (line * cells + (first + n + count * cells) % cells) * pitch;
        const Index to = (line * cells / 2 + cell) * pitch;
        for (Index i = 0; i < pitch; ++i) coarse[to + i] += weights[n] * fine[from + i];
      }
    }
  }
  return coarse;
}

}  // namespace

Norms distance(const std::vector<double>& first, const std::vector<double>& second) {
  double sum = 0, squares = 0, largest = 0;
  for (std::size_t cell = 0; cell < first.size(); ++cell) {
    const double gap = std::abs(first[cell] - second[cell]);
    sum += gap;
    squares += gap * gap;
    largest = std::max(largest, gap);
  }
  const auto count = static_cast<double>(first.size());
  return {sum / count, std::sqrt(squares / count), largest};
}

std::vector<double> coarsen(std::vector<double> values, const Problem& fine) {
  Index pitch = 1;
  for (int axis = 0; axis < fine.grid.dims; ++axis) {
    values = coarsen_axis(values, fine.grid.cells[axis], pitch, fine.periodic[axis]);
    pitch *= fine.grid.cells[axis] / 2;
  }
  return values;
}

}  // namespace halocline
