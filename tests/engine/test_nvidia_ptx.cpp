// Compiles the programs that an NVIDIA H100 gets to PTX, with Clang. No other device takes their warp shuffles, cache
// prefetches and asynchronous copies, so no test that runs a kernel compiles those. No device is used.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/text.hpp"
#include "engine/codegen/program_source.hpp"
#include "engine/planning/kernel_selection.hpp"
#include "engine/solve.hpp"
#include "scratch_directory.hpp"

namespace halocline::test {
namespace {

using Kernel = KernelConfig::Kernel;

constexpr std::string_view shuffle_down = "shfl.sync.down.b32";
constexpr std::string_view shuffle_up = "shfl.sync.up.b32";
constexpr std::string_view prefetch = "prefetch.global.L2";
constexpr std::string_view async_copy = "cp.async.ca.shared.global";
constexpr std::string_view async_commit = "cp.async.commit_group";
constexpr std::string_view async_wait = "cp.async.wait_group";

Device describe_h100() {
  Device device;
  device.name = "NVIDIA H100 80GB HBM3";
  device.vendor = "NVIDIA Corporation";
  device.platform = "NVIDIA CUDA";
  device.kind = DeviceKind::gpu;
  device.compute_units = 132;
  device.lanes = 128;
  device.clock_mhz = 1980;
  device.max_group_size = 1024;
  device.memory_bytes = 80ULL << 30;
  device.max_buffer_bytes = 20ULL << 30;
  device.local_memory_bytes = 48 << 10;
  device.has_double = true;
  device.rounds_correctly = true;
  device.has_inline_ptx = true;
  device.has_large_register_file = true;
  device.has_warp_shuffle = true;
  device.has_async_copy = true;
  return device;
}

// It does not optimize: that takes far longer, and inline assembly is checked and emitted either way.
std::string compile_to_ptx(const KernelSource& source, Precision precision) {
  ScratchDirectory directory;
  const std::filesystem::path input_path = directory.write("program.cl", source.text);
  const std::filesystem::path output_path = directory.path() / "program.ptx";
  const std::string command = fmt::format(
      "\"$(command -v clang-22 || echo clang)\" --target=nvptx64-nvidia-nvcl -march=sm_90 -cl-std=CL1.2 {} -O0 -w -S "
      "'{}' -o '{}'",
      precision == Precision::single ? "-cl-single-precision-constant" : "", input_path.string(), output_path.string());
  INFO(command);
  REQUIRE(std::system(command.c_str()) == 0);
  return read_text_file(output_path, 1 << 28);
}

// Compiles both programs of the variant that the cost model chooses for `config`.
void check_programs(const std::string& config, Kernel expected_kernel,
                    const std::vector<std::string_view>& expected_instructions) {
  const Problem problem = problem_of(config + "[time]\nsteps = 1000\n[initial]\nu = random(1)\n");
  const Model model(problem);
  const Device device = describe_h100();
  const Sweep family = choose_family(model, device, Sweep::automatic);
  const KernelConfig kernel_config = select_kernel_config(model, device, family, choose_depth(model, device, family));
  REQUIRE(kernel_config.kernel == expected_kernel);

  const std::string sweep_ptx = compile_to_ptx(generate_sweep_source(model, device, kernel_config), problem.precision);
  CHECK(sweep_ptx.contains(".entry hc_sweep"));
  for (const std::string_view instruction : expected_instructions) {
    CHECK_MESSAGE(sweep_ptx.contains(instruction), std::string(instruction));
  }
  CHECK(compile_to_ptx(generate_auxiliary_source(model, device, kernel_config), problem.precision).contains(".entry "));
}

std::string make_config(std::string_view plugin, std::string_view precision, std::string_view cells,
                        std::string_view parameters, std::string_view boundary) {
  return fmt::format("plugin = {}\nprecision = {}\n[grid]\ncells = {}\n[parameters]\n{}\n[boundary]\nall = {}\n",
                     plugin, precision, cells, parameters, boundary);
}

TEST_CASE("the 1D sweep compiles") {
  check_programs(make_config("heat", "float", "100000000", "alpha = 1", "dirichlet(t)"), Kernel::gpu_line, {});
}

TEST_CASE("the 1D sweep compiles with warp shuffles, in work-groups of one warp") {
  check_programs(make_config("heat", "double", "100000", "alpha = 1", "periodic") + "[engine]\nfuse = 8\ntile = 32 8\n",
                 Kernel::gpu_line, {shuffle_down, shuffle_up});
}

TEST_CASE("the 2D streaming sweep compiles with prefetches") {
  check_programs(make_config("heat", "float", "16384 16384", "alpha = 1", "dirichlet(0)"), Kernel::gpu_stream,
                 {prefetch});
}

TEST_CASE("the 2D streaming sweep compiles with asynchronous copies, an absorbing layer and a probe") {
  check_programs(
      make_config("wave", "float", "8192 8192", "c = 1\norder = 2", "absorbing(20)") + "[probe.p]\nat = 99 99\n",
      Kernel::gpu_stream, {prefetch, async_copy, async_commit, async_wait});
}

TEST_CASE("the 3D streaming sweep compiles with warp shuffles, prefetches and asynchronous copies") {
  check_programs(make_config("heat", "float", "512 512 512", "alpha = 1", "dirichlet(0)"), Kernel::gpu_stream,
                 {shuffle_down, shuffle_up, prefetch, async_copy, async_commit, async_wait});
}

TEST_CASE("the direct sweep compiles") {
  check_programs(make_config("wave", "float", "512 512 512", "c = 1\norder = 8", "wall"), Kernel::gpu_direct, {});
}

}  // namespace
}  // namespace halocline::test
