#include "engine/codegen/problem_declarations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/abi.hpp"

namespace halocline {
namespace {

using Kind = Declaration::Kind;
using Role = FieldDescriptor::Role;

template <typename Generator>
std::string concatenate(int begin, int end, Generator generate) {
  std::string text;
  for (int n = begin; n < end; ++n) text += generate(n);
  return text;
}

const char* get_boundary_kind(const Model& model, int array, int axis, int side) {
  const Role role = model.fields[array].role;
  if (role != Role::field) return role == Role::parameter ? "HC_MIRROR" : "HC_NO_BOUNDARY";
  const Field& field = model.fields.get_field(array);
  switch (field.boundaries[axis][side].kind) {
    case Boundary::Kind::dirichlet:
      return "HC_DIRICHLET";
    case Boundary::Kind::neumann:
      return "HC_NEUMANN";
    case Boundary::Kind::robin:
      return "HC_ROBIN";
    case Boundary::Kind::ghost:
      return "HC_GHOST";
    case Boundary::Kind::zero_gradient:
      return "HC_ZERO_GRADIENT";
    case Boundary::Kind::wall:
      return field.component == axis ? "HC_NEGATED_MIRROR" : "HC_MIRROR";
    default:
      return "HC_NO_BOUNDARY";
  }
}

bool measures_sources(const Plugin& plugin) {
  const auto reads = [](const std::optional<HookUsage>& hook) { return hook && !hook->sources.empty(); };
  return reads(plugin.energy) || reads(plugin.max_dt) || !plugin.diagnostics.sources.empty();
}

template <typename Value>
std::string generate_table(std::string_view name, Index count, Value value) {
  std::vector<int> values(std::max<Index>(count, 1));
  for (int n = 0; n < count; ++n) values[n] = static_cast<int>(value(n));
  return table(fmt::format("{}[]", name), values);
}

std::string generate_boundary_tables(const Model& model) {
  const Problem& problem = model.problem;
  return "enum { HC_NO_BOUNDARY, HC_MIRROR, HC_NEGATED_MIRROR, HC_ZERO_GRADIENT, HC_GHOST, HC_DIRICHLET, HC_NEUMANN, "
         "HC_ROBIN };\nstatic constant int hc_boundary_kinds[HC_ARRAY_COUNT][3][2] = {" +
         concatenate(0, 6 * model.fields.size(),
                     [&](int n) { return fmt::format("{}, ", get_boundary_kind(model, n / 6, n / 2 % 3, n % 2)); }) +
         "};\n" + table("hc_boundary_formulas[HC_ARRAY_COUNT][3][2]", model.formulas.boundary_formulas) +
         generate_table("hc_is_tabulated", model.formulas.first_initial,
                        [&](int n) { return model.formulas.entries[n].is_tabulated; }) +
         generate_table("hc_periodic", 3, [&](int axis) { return problem.periodic[axis]; }) +
         generate_table("hc_imposes_limit", 6, [&](int side) { return model.imposes_limit(side / 2, side % 2); });
}

hc_Reduction get_reduction(const Declaration& diagnostic) {
  if (diagnostic.kind == Kind::sum) return HC_SUM;
  return diagnostic.kind == Kind::min ? HC_MIN : HC_MAX;
}

std::string generate_stage_declarations(const Model& model) {
  const Stage& stencil = model.stages.stencil[0];
  const InPlaceUpdate in_place = stencil.in_place.value_or(InPlaceUpdate{-1, -1});
  std::string hooks;
  for (const Hook& hook : plugin_hooks) hooks += fmt::format(" F({}, {})", hook.get_result_type(), hook.name);
  return fmt::format("#define HC_EACH_HOOK(F){}\n", hooks) +
         define({{"HC_IN_PLACE_RESULT", in_place.result},
                 {"HC_IN_PLACE_OVERWRITTEN", in_place.overwritten},
                 {"HC_HAS_BOX_STAGE", model.stages.box_stage.has_value()}}) +
         generate_table("hc_has_stage_box", 6,
                        [&](int side) { return model.problem.absorbing[side / 2][side % 2] > 0; }) +
         generate_table("hc_is_box_stage_input", model.fields.size(),
                        [&](int array) { return array < model.fields.accessed_count && !stencil.reads_array(array); });
}

std::string generate_variable_tables(const Model& model) {
  const auto varies = [&](int variable) {
    return variable < model.fields.size() || (variable < model.fields.get_first_output() &&
                                              model.formulas.entries[variable - model.fields.size()].uses_space);
  };
  const auto density = [&](int variable) {
    return variable < model.fields.prognostic_count ? model.points.density_of_array[variable] : -1;
  };
  const std::vector<std::string> output_names = model.problem.get_output_names();
  return generate_table("hc_varies", model.fields.get_variable_count(), varies) +
         generate_table("hc_source_slots", model.fields.get_variable_count(), density) +
         generate_table("hc_adds_source", model.fields.prognostic_count,
                        [&](int array) { return model.stages.adds_source(array); }) +
         generate_table("hc_is_integrated", model.fields.prognostic_count,
                        [&](int array) { return model.stages.is_integrated(array); }) +
         generate_table("hc_is_accumulator", model.fields.prognostic_count,
                        [&](int array) {
                          return model.problem.plugin.accumulators.contains(model.fields.get_field(array).declared);
                        }) +
         define({{"HC_OUTPUT_COUNT", output_names.size()}}) +
         generate_table("hc_output_variables", std::ssize(output_names),
                        [&](int n) { return model.fields.find_variable(output_names[n]); }) +
         generate_table("hc_is_derived", std::ssize(output_names),
                        [&](int n) { return model.fields.is_assigned(model.problem.plugin.output, output_names[n]); }) +
         generate_table("hc_diagnostic_reductions", 1 + std::ssize(model.diagnostics),
                        [&](int n) { return n == 0 ? HC_SUM : get_reduction(*model.diagnostics[n - 1]); });
}

}  // namespace

std::string define(const std::vector<Macro>& macros) {
  std::string text;
  for (const Macro& macro : macros) text += fmt::format("#define {} {}\n", macro.name, macro.value);
  return text;
}

std::string table(std::string_view declarator, const std::vector<int>& values) {
  return fmt::format("static constant int {} = {{{}}};\n", declarator, fmt::join(values, ", "));
}

const char* get_real_type(const Model& model) {
  return model.problem.precision == Precision::single ? "float" : "double";
}

std::string generate_problem_declarations(const Model& model, const Device& device) {
  const Problem& problem = model.problem;
  const Point& spacing = problem.grid.spacing;
  const auto find_history = [&](std::string History::* name) {
    return problem.plugin.history ? model.fields.find_variable(*problem.plugin.history.*name) : -1;
  };
  const auto find_copies = [&](Role role) {
    const Range copies = model.fields.get_copies(role);
    return copies.empty() ? -1 : copies.begin;
  };
  std::vector<Macro> macros{{"DIMS", problem.grid.dims},
                            {"RADIUS", problem.radius},
                            {"HC_DOUBLE", problem.precision == Precision::double_},
                            {"HC_BOX_STENCIL", problem.plugin.box},
                            {"HC_STAGE_COUNT", model.stages.count()},
                            {"HC_UPDATE", -1},
                            {"HC_FORWARD_EULER", Method::forward_euler},
                            {"HC_SSPRK2", Method::ssprk2},
                            {"HC_SSPRK3", Method::ssprk3},
                            {"HC_RK4", Method::rk4},
                            {"HC_METHOD", problem.plugin.update ? -1 : static_cast<int>(problem.time.method)},
                            {"HC_HALO_FIELD_COUNT", model.fields.halo_count},
                            {"HC_PROGNOSTIC_FIELD_COUNT", model.fields.prognostic_count},
                            {"HC_WRITTEN_ARRAY_COUNT", model.fields.written_count},
                            {"HC_ACCESSED_ARRAY_COUNT", model.fields.accessed_count},
                            {"HC_ARRAY_COUNT", model.fields.size()},
                            {"HC_FIRST_OUTPUT", model.fields.get_first_output()},
                            {"HC_VARIABLE_COUNT", model.fields.get_variable_count()},
                            {"HC_HISTORY_FIELD", find_history(&History::field)},
                            {"HC_HISTORY_STORE", find_history(&History::store)},
                            {"HC_FIRST_SPONGE_TARGET", find_copies(Role::sponge_target)},
                            {"HC_FIRST_BACKUP", find_copies(Role::backup)},
                            {"HC_FIRST_BASELINE", find_copies(Role::baseline)},
                            {"HC_HAS_FINISH_STEP", problem.plugin.finish_step.has_value()},
                            {"HC_HAS_WAVE_SPEED", problem.plugin.wave_speed.has_value()},
                            {"HC_IS_TIME_DEPENDENT", model.is_time_dependent},
                            {"HC_LIMIT_VARIES", model.limit.varies},
                            {"HC_MEASURES_SOURCES", measures_sources(problem.plugin)},
                            {"HC_CHECKS_LIMIT_EACH_STEP", model.limit.is_checked_each_step},
                            {"HC_EQUAL_SPACING", spacing[0] == spacing[1] && spacing[0] == spacing[2]},
                            {"HC_CONSTANT_COUNT", model.formulas.reals.size()},
                            {"HC_SOURCE_SLOT_COUNT", model.points.densities_per_cell},
                            {"HC_FIRST_SOURCE_COLUMN", model.get_first_source_column()},
                            {"HC_DIAGNOSTIC_COUNT", 1 + model.diagnostics.size()}};
  for (const auto& [name, offset] : model.formulas.offset_macros) macros.emplace_back(name, offset);
  const auto expand_each = [](int count) {
    return concatenate(0, count, [](int n) { return fmt::format(" F({})", n); });
  };
  return fmt::format("{}typedef {} real;\ntypedef {} hc_high_precision;\n",
                     device.has_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "", get_real_type(model),
                     device.has_double ? "double" : "float") +
         define(macros) +
         fmt::format("#define HC_EACH_ARRAY(F){}\n#define HC_EACH_WRITTEN_ARRAY(F){}\n",
                     expand_each(model.fields.size()), expand_each(model.fields.written_count)) +
         generate_boundary_tables(model) + generate_variable_tables(model) + generate_stage_declarations(model);
}

std::string generate_formula_definitions(const Model& model, int count) {
  const FormulaTable& formulas = model.formulas;
  const auto function = [&](int n) -> std::string {
    if (!formulas.entries[n].uses_space) return "";
    // A sweep has many call sites for a boundary formula and rarely reaches them, so inlining would only add code.
    const bool is_boundary = n >= formulas.first_boundary && n < formulas.first_initial;
    return fmt::format("{} hc_high_precision hc_formula_{}(HC_FORMULA_PARAMETERS) {{ return {}; }}\n",
                       is_boundary ? "static __attribute__((noinline))" : "HC_INLINE", n, formulas.entries[n].code);
  };
  const auto choice = [&](int n) {
    const FormulaTable::Entry& entry = formulas.entries[n];
    return fmt::format("  if (formula == {}) return (real){};\n", n,
                       entry.uses_space ? fmt::format("hc_formula_{}(HC_FORMULA_ARGUMENTS)", n) : entry.code);
  };
  return concatenate(0, count, function) +
         "HC_INLINE real hc_evaluate_formula(const hc_KernelContext* context, hc_TimeRow time_row, int formula, "
         "hc_CellPosition location) {\n" +
         concatenate(0, count, choice) + "  return 0;\n}\n";
}

}  // namespace halocline
