// The generated OpenCL C that describes a problem to the kernels. It contains none of a user's text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "devices/device.hpp"
#include "engine/model/model.hpp"

namespace halocline {

struct Macro {
  template <typename Integer>
  Macro(std::string_view macro, Integer integer) : name(macro), value(static_cast<Index>(integer)) {}

  std::string_view name;
  Index value;
};

std::string define(const std::vector<Macro>& macros);
// `declarator` is a name with its extents; `values` has the last index running fastest.
std::string table(std::string_view declarator, const std::vector<int>& values);
const char* get_real_type(const Model& model);

// The problem's types, macros and tables, which kernels/common/config_macros.h describes.
std::string generate_problem_declarations(const Model& model, const Device& device);
// Defines hc_evaluate_formula for the first `count` formulas.
std::string generate_formula_definitions(const Model& model, int count);

}  // namespace halocline
