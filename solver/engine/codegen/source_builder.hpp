// Joins kernel files and generated code into the text of one OpenCL program.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace halocline {

// The host expands the includes, because drivers key their caches on the program's text. #line directives make the
// compiler name the kernel files in its errors.
class SourceBuilder {
 public:
  // Paths are relative to `kernel_directory`.
  explicit SourceBuilder(std::filesystem::path kernel_directory) : kernel_directory_(std::move(kernel_directory)) {}

  // Appends a kernel file, unless the program already has it, and likewise each `#include "PATH"` in it. Those lines
  // must not be within an #if.
  void include_file(const std::string& path);
  // Appends `code` such that every compiler reports its lines by their number in the whole text, whether or not it
  // honours #line. Returns the number of the first, counting from 1.
  int append_code(std::string_view code);

  [[nodiscard]] const std::string& get_text() const { return text_; }

 private:
  std::filesystem::path kernel_directory_;
  std::set<std::string> included_paths_;
  std::string text_;
};

// NVIDIA's driver and Oclgrind ignore #line. Replaces each location in their `log` that lies in a kernel file by that
// file's name and line. `program_text` comes from a SourceBuilder.
std::string map_kernel_locations(const std::string& log, const std::string& program_text);

}  // namespace halocline
