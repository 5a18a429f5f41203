// `solver devices`: lists the devices, fastest first, and measures them on request.
#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/exit_status.hpp"
#include "devices/probe.hpp"

namespace halocline {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const Device& device) {
  return {{"index", device.index},
          {"name", device.name},
          {"type", kind_name(device.kind)},
          {"vendor", device.vendor},
          {"platform", device.platform},
          {"driver", device.driver},
          {"compute_units", device.compute_units},
          {"lanes", device.lanes},
          {"clock_mhz", device.clock_mhz},
          {"memory_bytes", device.memory_bytes},
          {"max_buffer_bytes", device.max_buffer_bytes},
          {"local_memory_bytes", device.local_memory_bytes},
          {"double", device.has_double},
          {"unusable", device.unusable.empty() ? Json() : Json(device.unusable)}};
}

Json to_json(const DeviceProbe& probe) {
  if (!probe.failure.empty()) return {{"failure", probe.failure}};
  return {{"threads", probe.threads},
          {"completed_launches", probe.completed_launches},
          {"launch_seconds", probe.launch_seconds},
          {"memory_bytes_per_second", probe.memory_bytes_per_second},
          {"float_fmas_per_second", probe.float_fmas_per_second},
          {"double_fmas_per_second", probe.double_fmas_per_second},
          {"upload_bytes_per_second", probe.upload_bytes_per_second},
          {"download_bytes_per_second", probe.download_bytes_per_second}};
}

std::string format_json(const Machine& machine, const std::vector<DeviceProbe>& probes) {
  Json list = Json::array();
  for (const Device& device : machine.devices) {
    list.push_back(to_json(device));
    if (!probes.empty()) list.back()["probe"] = to_json(probes.at(device.index));
  }
  return list.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string format_device_table(const Machine& machine) {
  Table rows{{"Index", "Name", "Type", "Units", "MHz", "Memory", "Double", "Platform"}};
  for (const Device& device : machine.devices) {
    rows.push_back({fmt::to_string(device.index), device.name, kind_name(device.kind),
                    fmt::to_string(device.compute_units), fmt::to_string(device.clock_mhz),
                    fmt::format("{:.1f} GiB", static_cast<double>(device.memory_bytes) / (1 << 30)),
                    device.has_double ? "yes" : "no", fmt::format("{}, driver {}", device.platform, device.driver)});
    if (!device.unusable.empty()) rows.push_back({"", "skipped: " + device.unusable});
  }
  return format_table(rows);
}

std::string format_probe_table(const std::vector<DeviceProbe>& probes) {
  const auto rate = [](double bytes_per_second) { return fmt::format("{:.1f} GB/s", bytes_per_second / 1e9); };
  const auto fmas = [](double per_second) { return fmt::format("{:.1f} Gfma/s", per_second / 1e9); };
  Table rows{{"Index", "Latency", "Memory", "Upload", "Download", "Float", "Double", "Empty kernels"}};
  for (std::size_t index = 0; index < probes.size(); ++index) {
    const DeviceProbe& probe = probes[index];
    if (!probe.failure.empty()) {
      rows.push_back({fmt::to_string(index), "failed: " + probe.failure});
      continue;
    }
    rows.push_back({fmt::to_string(index), fmt::format("{:.1f} us", probe.launch_seconds * 1e6),
                    rate(probe.memory_bytes_per_second), rate(probe.upload_bytes_per_second),
                    rate(probe.download_bytes_per_second), fmas(probe.float_fmas_per_second),
                    fmas(probe.double_fmas_per_second),
                    fmt::format("all {} completed, from {} threads", probe.completed_launches, probe.threads)});
  }
  return format_table(rows);
}

int list_devices(const Arguments& arguments) {
  const Machine machine = discover_devices();
  for (const std::string& problem : machine.problems) std::cerr << problem << '\n';
  const auto probes = arguments.has("probe") ? probe_devices(machine.devices) : std::vector<DeviceProbe>{};
  if (arguments.has("json")) {
    print(format_json(machine, probes));
  } else {
    print(format_device_table(machine) + (probes.empty() ? "" : "\n" + format_probe_table(probes)));
  }
  for (std::size_t index = 0; index < probes.size(); ++index) {
    const Device& device = machine.devices[index];
    if (!device.unusable.empty() || probes[index].failure.empty()) continue;
    throw SystemError(fmt::format("device {} ({}): {}; repair its driver, or leave it out with --devices", index,
                                  device.name, probes[index].failure));
  }
  return exit_status::done;
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .summary = "List the OpenCL devices, fastest first",
          .example = "--probe",
          .operands = "",
          .takes_ranks = true,
          .add_options =
              [](auto add) {
                add("json", "Print JSON instead of a table");
                add("probe", "Test each device, and measure its latency, bandwidths and arithmetic");
              },
          .run = list_devices};
}

}  // namespace halocline
