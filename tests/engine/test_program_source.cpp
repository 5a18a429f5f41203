// The assembly of programs from kernel files and generated code. No device is used.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <regex>
#include <set>
#include <sstream>
#include <string>

#include "common/resources.hpp"
#include "common/text.hpp"
#include "engine/codegen/program_source.hpp"
#include "engine/codegen/source_builder.hpp"
#include "engine/planning/kernel_selection.hpp"
#include "engine/solve.hpp"
#include "scratch_directory.hpp"

namespace halocline::test {
namespace {

using Names = std::set<std::string>;

// Adds the names that the generated parts of `source` define, except those made from the plugin's variables.
void collect_generated_names(const KernelSource& source, Names& names) {
  static const std::regex definition(R"(^(?:#define|static constant int|typedef \w+) (\w+))");
  static const std::regex plugin_name(R"(hc_(near|next|ddt|source|varies)_(u|alpha|capacity|heating))");
  std::istringstream lines(source.text);
  bool is_generated = false;
  std::string line;
  for (int line_number = 1; line_number < source.plugin_line && std::getline(lines, line); ++line_number) {
    if (line.starts_with("#line")) is_generated = !line.contains("kernels/");
    std::smatch match;
    if (is_generated && std::regex_search(line, match, definition) && !std::regex_match(match.str(1), plugin_name)) {
      names.insert(match[1]);
    }
  }
}

Names read_described_names() {
  static const std::regex entry(R"(^//   (\w+)  +\S)");
  std::istringstream lines(read_text_file(get_resource_directory() / "kernels/common/config_macros.h", 1 << 20));
  Names names;
  for (std::string line; std::getline(lines, line);) {
    std::smatch match;
    if (std::regex_search(line, match, entry)) CHECK_MESSAGE(names.insert(match[1]).second, line);
  }
  return names;
}

TEST_CASE("config_macros.h describes exactly the names that the host generates") {
  Device device;
  device.kind = DeviceKind::cpu;
  device.compute_units = 4;
  device.vector_bytes = 32;
  device.max_group_size = 1024;
  device.local_memory_bytes = 48 << 10;
  device.has_double = true;

  Names generated;
  for (const char* cells : {"1000", "100 100"}) {
    const Problem problem = problem_of(fmt::format(
        "plugin = heat\n[grid]\ncells = {}\n[parameters]\nalpha = 1\n[boundary]\nall = wall\n[time]\nsteps = 9\n"
        "[initial]\nu = 1\n",
        cells));
    const Model model(problem);
    for (const Sweep family : {Sweep::plain, Sweep::cpu, Sweep::gpu}) {
      const KernelConfig config = select_kernel_config(model, device, family, choose_depth(model, device, family));
      collect_generated_names(generate_sweep_source(model, device, config), generated);
      collect_generated_names(generate_auxiliary_source(model, device, config), generated);
    }
  }
  const Names described = read_described_names();
  for (const std::string& name : generated) CHECK_MESSAGE(described.contains(name), name, " is not described");
  for (const std::string& name : described) CHECK_MESSAGE(generated.contains(name), name, " is not generated");
}

TEST_CASE("kernel files are included once, and keep their names and line numbers") {
  ScratchDirectory directory;
  directory.write("a.cl", "a1\n#include \"b.cl\"\n#include \"c.cl\"\na4\n");
  directory.write("b.cl", "#include \"c.cl\"\nb2");
  directory.write("c.cl", "c1\n");
  SourceBuilder builder(directory.path());
  builder.include_file("a.cl");
  builder.include_file("b.cl");
  CHECK(builder.append_code("generated\n") == 10);
  CHECK(builder.get_text() ==
        "#line 1 \"kernels/a.cl\"\na1\n#line 1 \"kernels/c.cl\"\nc1\n#line 2 \"kernels/b.cl\"\nb2\n"
        "#line 4 \"kernels/a.cl\"\na4\n#line 10 \"program.cl\"\ngenerated\n");

  const auto map_log = [&](const std::string& log) { return map_kernel_locations(log, builder.get_text()); };
  CHECK(map_log("<kernel>:6:1: error: x\ninput.cl:8:2: note: y") ==
        "kernels/b.cl:2:1: error: x\nkernels/a.cl:4:2: note: y");
  for (const std::string log : {"error: kernels/a.cl:4:1: x", "<kernel>:10:1: error: x", "opencl-c.h:6:1: note: x",
                                "<kernel>:99:1: error: x"}) {
    CHECK(map_log(log) == log);
  }
}

}  // namespace
}  // namespace halocline::test
