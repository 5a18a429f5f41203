// Turns `devices.use` into the devices that it names.
#pragma once

#include <string>
#include <vector>

#include "common/error.hpp"
#include "common/grid.hpp"
#include "devices/device.hpp"

namespace halocline {

struct Selection {
  std::vector<Device> devices;     // one per worker, never empty
  bool automatic = false;          // `auto`: the devices are candidates, fastest first, from which the planner selects
  std::vector<std::string> notes;  // devices that were skipped, and why
};

Selection select_devices(const Machine& machine, const std::string& use, Precision precision, const Location& where);

}  // namespace halocline
