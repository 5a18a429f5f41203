// Loads an array in Fortran order, which has x slowest, in chunks that have long contiguous runs in both orders.
#pragma once

#include "engine/runtime/device_context.hpp"

namespace halocline {

// Copies `slices` of `source` to the slices of `buffer` that start at `first_destination`.
void load_transposed(const DeviceContext& device_context, const ArrayLayout& layout, const cl::Buffer& buffer,
                     const ArraySource& source, Range slices, Index first_destination);

}  // namespace halocline
