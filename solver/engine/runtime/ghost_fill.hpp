// Launches the kernels that fill ghost cells from the boundary conditions and across periodic boundaries.
#pragma once

#include "engine/runtime/device_context.hpp"

namespace halocline {

// The ghost cells to fill from boundary conditions. Periodic axes other than x are always filled.
enum class GhostSelection {
  periodic_only,
  all_but_x,
  // Skips the x ghost cells of owned rows, which the last sweep wrote. Those of halo rows are filled, because the
  // neighbour may use a kernel that writes no ghost cells.
  all_but_owned_x,
  all,
};

class GhostFill {
 public:
  GhostFill(const DeviceContext& device_context, const cl::Program& program);

  // Evaluates the boundary formulas that do not depend on time into the boundary tables.
  void tabulate_boundaries(const FieldStorage& storage);
  void fill(const FieldStorage& storage, Range arrays, GhostSelection selection, Index time_row);

 private:
  const DeviceContext* device_context_;
  cl::Program program_;
  cl::Kernel kernel_;
  int group_size_;
};

}  // namespace halocline
