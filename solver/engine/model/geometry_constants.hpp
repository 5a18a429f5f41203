// The grid's origin and cell sizes, as the kernels read them.
#pragma once

#include "common/grid.hpp"
#include "engine/model/constant_table.hpp"

namespace halocline {

void append_geometry_constants(const Grid& grid, ConstantTable& table);

}  // namespace halocline
