// How a problem uses each of its fields and parameters.
#pragma once

#include "problem/problem.hpp"

namespace halocline {

// Whether the field with this index in Problem::fields has a point source.
bool has_source(const Problem& problem, int field_index);
// Whether a step can change the field, so that it needs a second buffer.
bool is_prognostic(const Problem& problem, int field_index);

// Whether `test` holds for any boundary formula of `field`.
bool has_boundary_formula(const Field& field, bool (Formula::*test)() const);
// Whether `values` is a formula for which `test` holds.
bool is_formula_with(const CellValues& values, bool (Formula::*test)() const);

}  // namespace halocline
