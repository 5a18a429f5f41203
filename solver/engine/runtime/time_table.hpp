// The values that kernels need about the time steps of a batch.
#pragma once

#include <vector>

#include "common/grid.hpp"

namespace halocline {

struct TimeTable {
  double dt = 1;
  double limit_fraction = 0;      // dt as a fraction of the stability limit
  std::vector<double> time_rows;  // a row per substep, and one for the end; see Model::append_time_row
};

// An allocation can take milliseconds on a GPU, so the buffers that each batch refills start with this many values.
constexpr Index initial_buffer_capacity = 1 << 16;

}  // namespace halocline
