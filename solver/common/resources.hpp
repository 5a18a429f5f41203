// Finds the files that ship with the solver, in a checkout or in an installation.
#pragma once

#include <filesystem>

namespace halocline {

// The directory that holds kernels/, plugins/ and configs/.
std::filesystem::path get_resource_directory();

}  // namespace halocline
