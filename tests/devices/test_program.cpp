// Building and running programs on the machine's real devices.
#include <doctest/doctest.h>

#include <future>
#include <numeric>

#include "devices/program.hpp"
#include "devices/selection.hpp"

namespace halocline {
namespace {

const std::vector<Device>& get_usable_devices() {
  static const std::vector<Device> devices = select_devices(discover_devices(), "all", Precision::single, {}).devices;
  return devices;
}

// Runs `body` on the array `v` in a context of its own, with 1, 2, ... `widest` work-items.
std::vector<float> run_kernel(const Device& device, const std::string& body, std::vector<float> values,
                              std::size_t max_item_count = 1) {
  const cl::Context context(cl::Device(device.id, true));
  const cl::CommandQueue queue(context);
  const std::string source = "kernel void test(global float* v) {\n" + body + "\n}";
  cl::Kernel kernel(build_program(context, device, source, Precision::single), "test");
  const cl::Buffer buffer(queue, values.begin(), values.end(), false);
  kernel.setArg(0, buffer);
  for (std::size_t width = 1; width <= max_item_count; ++width)
    launch(queue, device, kernel, cl::NDRange(width), cl::NDRange(1));
  cl::copy(queue, buffer, values.begin(), values.end());
  return values;
}

TEST_CASE("a float program has float literals and rounds as the host does") {
  for (const Device& device : get_usable_devices()) {
    const std::vector<float> v =
        run_kernel(device, "v[0] = sizeof(0.1); v[1] = v[1] / 3; v[2] = sqrt(v[2]);", {0, 10, 2});
    CHECK(v[0] == 4);
    if (device.rounds_correctly) CHECK(v == std::vector<float>{4, 10.0F / 3, 0x1.6a09e6p+0F});
  }
}

TEST_CASE("a CPU flushes denormals, which would slow it down") {
  for (const Device& device : get_usable_devices()) {
    if (device.kind == DeviceKind::cpu) CHECK(run_kernel(device, "v[0] *= v[0];", {1e-20F})[0] == 0);
  }
}

TEST_CASE("a rejected source gives the compiler's log") {
  CHECK_THROWS_WITH_AS(run_kernel(get_usable_devices()[0], "v[0] = misspelt;", {0}), doctest::Contains("misspelt"),
                       BuildError);
}

TEST_CASE("threads build one source and launch it at ever new sizes, all at once") {
  constexpr std::size_t max_item_count = 500;
  std::vector<float> launches_seen(max_item_count);
  std::iota(launches_seen.rbegin(), launches_seen.rend(), 1.0F);

  const std::vector<Device>& devices = get_usable_devices();
  std::vector<std::future<std::vector<float>>> results(6);
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i] = std::async(std::launch::async, run_kernel, devices[i % devices.size()], "v[get_global_id(0)] += 1;",
                            std::vector<float>(max_item_count), max_item_count);
  }
  for (auto& result : results) CHECK(result.get() == launches_seen);
}

TEST_CASE("errors are described by name") {
  CHECK(describe(cl::Error(CL_OUT_OF_RESOURCES, "clFinish")) == "clFinish failed with CL_OUT_OF_RESOURCES");
  CHECK(describe(cl::Error(-9999, "clFinish")) == "clFinish failed with OpenCL error -9999");
}

}  // namespace
}  // namespace halocline
