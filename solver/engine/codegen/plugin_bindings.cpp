#include "engine/codegen/plugin_bindings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/codegen/problem_declarations.hpp"

namespace halocline {
namespace {

using Kind = Declaration::Kind;

// Defines hc_near_NAME and so on as `value`, the index of the variable `name`. The macros of
// kernels/stencil/plugin_api.cl form these identifiers by token pasting. A vector has an array of `extent` instead.
std::string define_variable_indices(const std::string& name, const std::string& extent, const std::string& value) {
  std::string text;
  for (const char* use : {"near", "next", "ddt", "source", "varies"}) {
    text += extent.empty() ? fmt::format("#define hc_{}_{} {}\n", use, name, value)
                           : fmt::format("static constant int hc_{}_{}{} = {};\n", use, name, extent, value);
  }
  return text;
}

std::string generate_cell_parameters(const Model& model) {
  std::string definitions, parameters, arguments;
  const auto add_scalar = [&](const std::string& name) {
    definitions += fmt::format("#undef {}\n", name) +
                   define_variable_indices(name, "", std::to_string(model.fields.find_variable(name)));
    parameters += fmt::format(", const real {}", name);
    arguments += fmt::format(", hc_get_value(hc_cell, {})", model.fields.find_variable(name));
  };
  for (const Declaration& declaration : model.problem.plugin.declarations) {
    const std::string& name = declaration.name;
    if (declaration.kind == Kind::field || declaration.kind == Kind::state || declaration.kind == Kind::parameter) {
      add_scalar(name);
    } else if (declaration.kind == Kind::output) {
      definitions += fmt::format("#undef {0}\n#define hc_next_{0} {1}\n", name, model.fields.find_variable(name));
    } else if (declaration.kind == Kind::vector) {
      std::vector<int> components;
      for (const char* axis : {"_x", "_y", "_z"}) {
        add_scalar(name + axis);
        components.push_back(model.fields.find_variable(name + axis));
      }
      definitions += fmt::format("#undef {}\n", name) +
                     define_variable_indices(name, "[3]", fmt::format("{{{}}}", fmt::join(components, ", ")));
      parameters += fmt::format(", const real* const {}", name);
      arguments += fmt::format(", ((private const real[3]){{hc_get_value(hc_cell, {})}})",
                               fmt::join(components, "), hc_get_value(hc_cell, "));
    }
  }
  return fmt::format("{}#define HC_NAMED_PARAMETERS {}\n#define HC_NAMED_ARGUMENTS {}\n", definitions, parameters,
                     arguments);
}

std::string generate_hook_calls(const Model& model) {
  std::string text;
  for (const Hook& hook : plugin_hooks) {
    const bool is_defined = (model.problem.plugin.*hook.usage).has_value();
    if (is_defined) text += fmt::format("HC_INLINE {} {}(CELL);\n", hook.get_result_type(), hook.name);
    text += fmt::format("HC_INLINE {} hc_call_{}(hc_Cell* hc_cell) {{ {}{}; }}\n", hook.get_result_type(), hook.name,
                        hook.assigns_with.empty() ? "return " : "",
                        is_defined ? fmt::format("{}(HERE)", hook.name) : std::string(hook.default_value));
  }
  return text;
}

std::string generate_diagnostic_calls(const Model& model) {
  std::string text;
  std::string selection = "hc_call_energy(hc_cell)";
  for (int n = 0; n < std::ssize(model.diagnostics); ++n) {
    const std::string& name = model.diagnostics[n]->name;
    // The function is renamed, since a built-in function may have the same name.
    text += fmt::format("#undef {0}\n#define {0} hc_diagnostic_{0}\nHC_INLINE real {0}(CELL);\n", name);
    selection = fmt::format("hc_number == {} ? {}(HERE) : {}", n + 1, name, selection);
  }
  return text + fmt::format("HC_INLINE real hc_call_diagnostic(hc_Cell* hc_cell, int hc_number) {{ return {}; }}\n",
                            selection);
}

std::string generate_compile_time_parameters(const Problem& problem) {
  std::string text;
  for (const Mask& mask : problem.masks) {
    text += table(fmt::format("hc_mask_{}[]", mask.name), {mask.entries.begin(), mask.entries.end()});
    text += fmt::format("#undef {0}\n#define {0}(hc_i, hc_j, hc_k) hc_is_in_mask(hc_mask_{0}, {1}, hc_i, hc_j, hc_k)\n",
                        mask.name, fmt::join(mask.size, ", "));
    text += fmt::format("#define {}_radius {}\n", mask.name, std::ranges::max(mask.size) / 2);
  }
  for (const Option& option : problem.options) {
    text += fmt::format("#undef {0}\n#define {0} ({1})\n", option.name, option.value);
  }
  return text;
}

}  // namespace

std::string generate_plugin_bindings(const Model& model) {
  return generate_cell_parameters(model) + generate_hook_calls(model) + generate_diagnostic_calls(model) +
         generate_compile_time_parameters(model.problem);
}

}  // namespace halocline
