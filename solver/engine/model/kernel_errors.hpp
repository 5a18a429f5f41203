// Converts the fault bits that kernels report to error messages.
#pragma once

#include <string>

#include "engine/abi.hpp"
#include "engine/model/model.hpp"

namespace halocline {

// Throws an InputError that names the missing directive, if `faults` has a read outside the declared stencil.
void check_stencil_faults(const Problem& problem, int faults);

// "x = 0.5, y = 2 (cell 4, 19)"
std::string describe_cell(const Grid& grid, Index flat_index);

// The error for an initial formula of `array` that is NaN or infinite at `cell`.
InputError create_non_finite_error(const Model& model, int array, Index cell);

}  // namespace halocline
