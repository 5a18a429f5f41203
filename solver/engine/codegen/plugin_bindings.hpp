// The generated OpenCL C that connects a plugin to the engine's kernels.
#pragma once

#include <string>

#include "engine/model/model.hpp"

namespace halocline {

// Defines the plugin's variables, options and masks, and the hc_call_NAME functions. It follows
// kernels/stencil/plugin_api.cl. Of a user's text it contains only the plugin's declared names.
std::string generate_plugin_bindings(const Model& model);

}  // namespace halocline
