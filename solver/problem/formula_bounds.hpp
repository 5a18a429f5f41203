// Interval arithmetic for the formula language. It finds features that point samples miss, such as a short pulse.
#pragma once

#include <array>

#include "problem/formula.hpp"
#include "problem/formula_functions.hpp"

namespace halocline {

// The bounds of `function` applied to operands within `arguments`. Values outside the function's domain are ignored.
FormulaBounds bound_call(const Function& function, const std::array<FormulaBounds, 3>& arguments);

}  // namespace halocline
