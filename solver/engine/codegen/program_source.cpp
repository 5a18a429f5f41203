#include "engine/codegen/program_source.hpp"

#include <algorithm>
#include <bit>

#include "common/resources.hpp"
#include "devices/quirks.hpp"
#include "engine/codegen/plugin_bindings.hpp"
#include "engine/codegen/problem_declarations.hpp"
#include "engine/codegen/source_builder.hpp"
#include "engine/planning/sweep_kernel.hpp"

namespace halocline {
namespace {

// `paths` are the files that define the kernels, which may evaluate the first `formula_count` formulas.
KernelSource assemble_program(const Model& model, const Device& device, const std::string& macros,
                              const std::vector<std::string>& paths, int formula_count) {
  SourceBuilder builder(get_resource_directory() / "kernels");
  builder.append_code(generate_problem_declarations(model, device) + macros);
  for (const std::string& path : paths) builder.include_file(path);
  const std::optional<Stage>& box_stage = model.stages.box_stage;
  builder.include_file(box_stage ? "boundary/" + box_stage->function + ".cl" : "stencil/no_box_stage.cl");
  builder.append_code(generate_formula_definitions(model, formula_count));
  if (has_slow_powers(device)) builder.include_file("stencil/integer_powers.cl");
  builder.include_file("stencil/plugin_api.cl");
  builder.append_code(generate_plugin_bindings(model));
  const int plugin_line = builder.append_code(model.problem.plugin.code);
  return {builder.get_text(), plugin_line};
}

}  // namespace

int get_auxiliary_group_size(const Device& device) {
  if (device.kind == DeviceKind::cpu) return 1;
  return static_cast<int>(
      std::bit_floor(std::min<std::size_t>(device.max_group_size, device.kind == DeviceKind::emulator ? 16 : 128)));
}

KernelSource generate_auxiliary_source(const Model& model, const Device& device, const KernelConfig& kernel_config) {
  const std::string macros = generate_pass_macros(model, device, kernel_config) +
                             define({{"HC_GROUP", get_auxiliary_group_size(device)},
                                     {"HC_INTERLEAVE", 1},
                                     {"HC_USES_RING", false},
                                     {"HC_READS_IN_FLIGHT", device.kind == DeviceKind::gpu ? 4 : 1}});
  std::vector<std::string> paths{"auxiliary/fill_ghosts.cl", "auxiliary/evaluate.cl", "auxiliary/reduce.cl"};
  if (model.checks_rounding()) paths.emplace_back("auxiliary/sample_step.cl");
  if (!model.formulas.faces.empty()) paths.emplace_back("auxiliary/boundary_tables.cl");
  if (!model.problem.sources.empty() || !model.problem.probes.empty()) paths.emplace_back("auxiliary/point_patches.cl");
  return assemble_program(model, device, macros, paths, static_cast<int>(model.formulas.entries.size()));
}

KernelSource generate_double_sampling_source(const Model& model, const Device& device) {
  return assemble_program(model, device, generate_pass_macros(model, device, KernelConfig{}),
                          {"auxiliary/float_accessor.cl", "auxiliary/sample_step.cl"}, model.formulas.first_boundary);
}

KernelSource generate_sweep_source(const Model& model, const Device& device, const KernelConfig& kernel_config) {
  return assemble_program(model, device, generate_sweep_macros(model, device, kernel_config),
                          {kernel_config.get_descriptor().traits.source_path}, model.formulas.first_initial);
}

}  // namespace halocline
