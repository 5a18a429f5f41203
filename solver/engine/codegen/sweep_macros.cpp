#include "engine/codegen/sweep_macros.hpp"

#include <fmt/format.h>

#include "engine/codegen/problem_declarations.hpp"
#include "engine/planning/array_layout.hpp"
#include "engine/planning/sweep_kernel.hpp"

namespace halocline {

std::string generate_pass_macros(const Model& model, const Device& device, const KernelConfig& kernel_config) {
  return define({{"HC_WHOLE_STEPS", kernel_config.depth.has_whole_steps(model)},
                 {"HC_IN_PLACE", kernel_config.updates_in_place(model)},
                 {"HC_IS_THIN_GRID", has_thin_axis(model.problem, kernel_config.depth.get_halo_width(model))},
                 {"HC_LANES", get_vector_lane_count(model, device)}});
}

std::string generate_sweep_macros(const Model& model, const Device& device, const KernelConfig& kernel_config) {
  const SweepDefinitions definitions = kernel_config.get_descriptor().get_definitions(model, device, kernel_config);
  const Index3 pitch =
      definitions.has_constant_pitches ? ArrayLayout(model, kernel_config.depth, {0, 1}).pitch : Index3{};
  std::string text =
      generate_pass_macros(model, device, kernel_config) + define({{"HC_GROUP_X", kernel_config.group_size[0]},
                                                                   {"HC_GROUP_Y", kernel_config.group_size[1]},
                                                                   {"HC_INTERLEAVE", kernel_config.interleave_factor},
                                                                   {"HC_USES_RING", definitions.uses_ring},
                                                                   {"HC_ROW_PITCH", pitch[1]},
                                                                   {"HC_PLANE_PITCH", pitch[2]}});
  for (const auto& [name, value] : definitions.macros) text += define({{name, value}});
  for (const auto& [name, width] : definitions.vector_types)
    text += fmt::format("typedef {}{} {};\n", get_real_type(model), width > 1 ? std::to_string(width) : "", name);
  // Unrolling lets the compiler rename registers instead of moving their contents. NVIDIA's compiler ignores
  // `#pragma unroll` for a loop body this long, so the preprocessor repeats it.
  if (definitions.repeat_count > 0) {
    text += fmt::format("#define HC_REPEATED(call) {}\n",
                        fmt::join(std::vector<std::string>(definitions.repeat_count, "call"), "; "));
  }
  for (const auto& [declarator, values] : definitions.tables) text += table(declarator, values);
  return text;
}

}  // namespace halocline
