// Reads one boundary condition, such as `robin(2, sin(t))`.
#pragma once

#include "config/values.hpp"
#include "problem/problem.hpp"

namespace halocline {

struct Condition {
  Boundary boundary;
  Index absorbing = 0;  // the N of absorbing(N)
};

Condition read_condition(const Entry& entry, const ValueReader& values);

}  // namespace halocline
