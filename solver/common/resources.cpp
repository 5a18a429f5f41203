#include "common/resources.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "common/error.hpp"

namespace halocline {
namespace {

namespace fs = std::filesystem;

bool holds_kernels(const fs::path& directory) {
  std::error_code unreadable;
  return fs::is_directory(directory / "kernels", unreadable);
}

}  // namespace

fs::path get_resource_directory() {
  if (const char* home = std::getenv("HALOCLINE_HOME"); home != nullptr && *home != '\0') {
    if (holds_kernels(home)) return fs::absolute(home);
    throw InputError({"HALOCLINE_HOME"},
                     fmt::format("'{}' holds no kernels/; name a checkout or share/halocline, or unset it", home));
  }
  const fs::path executable = fs::read_symlink("/proc/self/exe");
  fs::path installed = executable.parent_path().parent_path() / "share" / "halocline";
  if (holds_kernels(installed)) return installed;
  for (fs::path directory = executable.parent_path(); directory.has_relative_path();
       directory = directory.parent_path()) {
    if (holds_kernels(directory) && fs::exists(directory / "meson.build")) return directory;
  }
  throw SystemError(fmt::format(
      "{}: its kernels are neither in {} nor in a checkout around it; set HALOCLINE_HOME to the directory that holds "
      "kernels/ and plugins/",
      executable.string(), installed.string()));
}

}  // namespace halocline
