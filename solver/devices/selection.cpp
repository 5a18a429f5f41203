#include "devices/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "common/text.hpp"

namespace halocline {
namespace {

constexpr std::size_t max_workers = 256;

std::string format_device(const Device& device) { return fmt::format("device {} ({})", device.index, device.name); }

// Why the device cannot be used at `precision`, or an empty string.
std::string get_rejection_reason(const Device& device, Precision precision) {
  if (!device.unusable.empty()) return device.unusable;
  return precision == Precision::double_ && !device.has_double ? "it has no double precision" : "";
}

std::string get_remedy(const Device& device) {
  return device.unusable.empty() ? "set precision = float, or choose another device" : "choose another device";
}

bool is_same_hardware(const Device& one, const Device& other) {
  if (one.platform_index == other.platform_index || one.kind != other.kind) return false;
  if (one.kind == DeviceKind::cpu) return true;  // drivers name the host's processor differently
  if (!one.bus_address.empty() && !other.bus_address.empty()) return one.bus_address == other.bus_address;
  return one.name == other.name;
}

// "0,1" or "0 1"
std::vector<std::size_t> parse_indices(const std::string& use, const Location& where) {
  std::string spaced = use;
  std::ranges::replace(spaced, ',', ' ');
  std::istringstream tokens(spaced);
  std::vector<std::size_t> indices;
  for (std::string token; tokens >> token;) {
    const char* end = token.data() + token.size();
    const auto [stop, error] = std::from_chars(token.data(), end, indices.emplace_back());
    if (error != std::errc{} || stop != end) {
      indices.clear();
      break;
    }
  }
  if (indices.empty()) {
    throw InputError(where, fmt::format("'{}' is neither a list of device indices, such as 0,1, nor a keyword; {}", use,
                                        suggest(use, {"auto", "fastest", "all", "gpu", "cpu"})));
  }
  if (indices.size() > max_workers) {
    throw InputError(where,
                     fmt::format("{} workers are named and the limit is {}; name fewer", indices.size(), max_workers));
  }
  return indices;
}

Selection select_by_index(const Machine& machine, const std::string& use, Precision precision, const Location& where) {
  Selection selection;
  for (const std::size_t index : parse_indices(use, where)) {
    if (index >= machine.devices.size()) {
      throw InputError(where, fmt::format("there is no device {}, as this machine has {} and they count from 0; "
                                          "`solver devices` lists them",
                                          index, machine.devices.size()));
    }
    const Device& device = machine.devices[index];
    if (const std::string reason = get_rejection_reason(device, precision); !reason.empty()) {
      throw InputError(where,
                       fmt::format("{} cannot be used: {}; {}", format_device(device), reason, get_remedy(device)));
    }
    selection.devices.push_back(device);
  }
  return selection;
}

// Why the device is skipped, given the faster ones in `chosen`, or an empty string.
std::string get_skip_reason(const Device& device, const std::vector<Device>& chosen, Precision precision) {
  if (std::string reason = get_rejection_reason(device, precision); !reason.empty()) return reason;
  const auto duplicate =
      std::ranges::find_if(chosen, [&](const Device& other) { return is_same_hardware(device, other); });
  if (duplicate != chosen.end()) return fmt::format("it is device {} through another platform", duplicate->index);
  if (device.kind == DeviceKind::emulator && !chosen.empty() && chosen.front().kind != DeviceKind::emulator) {
    return "it is an emulator";
  }
  return "";
}

Selection select_by_keyword(const Machine& machine, const std::string& use, Precision precision,
                            const Location& where) {
  const bool by_kind = use == "gpu" || use == "cpu";
  Selection selection{.devices = {}, .automatic = use == "auto", .notes = machine.problems};
  for (const Device& device : machine.devices) {
    if (by_kind && use != kind_name(device.kind)) continue;
    if (const std::string reason = get_skip_reason(device, selection.devices, precision); !reason.empty()) {
      selection.notes.push_back(fmt::format("{} is skipped: {}", format_device(device), reason));
      continue;
    }
    selection.devices.push_back(device);
    if (use == "fastest") break;
  }
  if (!selection.devices.empty()) return selection;

  const std::string reasons = selection.notes.empty() ? "" : fmt::format(" ({})", fmt::join(selection.notes, ", "));
  const auto is_usable = [](const Device& device) { return device.unusable.empty(); };
  if (std::ranges::none_of(machine.devices, is_usable)) {
    throw SystemError(fmt::format("no OpenCL device works{}; repair its driver, or install pocl-opencl-icd", reasons));
  }
  if (!by_kind) throw InputError(where, fmt::format("no device can run this{}; set precision = float", reasons));
  throw InputError(where,
                   fmt::format("this machine has no usable {}{}; use auto, or see `solver devices`", use, reasons));
}

}  // namespace

Selection select_devices(const Machine& machine, const std::string& use, Precision precision, const Location& where) {
  const bool keyword = use == "auto" || use == "fastest" || use == "all" || use == "gpu" || use == "cpu";
  return keyword ? select_by_keyword(machine, use, precision, where) : select_by_index(machine, use, precision, where);
}

}  // namespace halocline
