// The damping profile of the sponge layers, for kernels/boundary/sponge.cl.
#pragma once

#include "engine/model/constant_table.hpp"
#include "problem/problem.hpp"

namespace halocline {

void append_sponge_coefficients(const Problem& problem, ConstantTable& table);

}  // namespace halocline
