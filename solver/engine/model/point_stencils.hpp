// Spreads point sources over the cells around them, and interpolates probes from theirs.
#pragma once

#include <optional>
#include <vector>

#include "engine/model/field_table.hpp"

namespace halocline {

// Linear interpolation at a point, from up to two cells along each axis.
struct PointStencil {
  struct Axis {
    int cell_count = 1;
    // With `side` set, the point lies between the first cell, which is the edge cell, and its ghost cell. `fraction` is
    // then the ghost cell's weight, and otherwise the second cell's.
    double fraction = 0;
    std::optional<int> side;
  };

  std::array<Axis, 3> axes;
  std::vector<Index> slots;  // in Points::source_cells or Points::probe_cells; x runs fastest
};

struct Points {
  Points(const Problem& problem, const FieldTable& fields);

  // Flat cell indices in ascending order, so that each slab holds a range of them.
  std::vector<Index> source_cells;
  std::vector<Index> probe_cells;
  std::vector<PointStencil> source_stencils;
  std::vector<PointStencil> probe_stencils;

  // A source cell has a density for each field that has sources.
  std::vector<int> density_of_array;  // -1 for none
  int densities_per_cell = 0;
};

// The share of `source` that each slot of its `stencil` receives. The share of a ghost cell is folded onto the edge
// cell as the boundary condition implies, so a source on a Dirichlet face has no effect.
std::array<double, 8> get_source_weights(const Problem& problem, const Source& source, const PointStencil& stencil,
                                         double time);

// The value at `probe`, from the `values` at the slots of its `stencil`. `field` supplies the boundary conditions, and
// is null for a value that the plugin's output hook computes.
double interpolate_probe(const Problem& problem, const Probe& probe, const PointStencil& stencil, const Field* field,
                         std::array<double, 8> values, double time);

}  // namespace halocline
