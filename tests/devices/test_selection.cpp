// Ranking and selection, on mock machines.
#include <doctest/doctest.h>

#include <utility>

#include "devices/selection.hpp"

namespace halocline {
namespace {

using Names = std::vector<std::string>;
using doctest::Contains;

Device make_device(std::string name, DeviceKind kind, int platform, int units, int lanes, int clock_mhz) {
  Device device;
  device.name = std::move(name);
  device.kind = kind;
  device.platform_index = platform;
  device.compute_units = units;
  device.lanes = lanes;
  device.clock_mhz = clock_mhz;
  device.has_double = true;
  device.shares_host_memory = kind == DeviceKind::cpu;
  return device;
}

Device make_gpu(std::string name = "card") { return make_device(std::move(name), DeviceKind::gpu, 0, 132, 128, 1980); }
Device make_cpu(std::string name = "cpu") { return make_device(std::move(name), DeviceKind::cpu, 1, 8, 8, 3000); }
Device make_emulator() { return make_device("emulator", DeviceKind::emulator, 2, 1000, 1000, 1000); }

Device make_integrated_gpu() {
  Device device = make_device("integrated", DeviceKind::gpu, 3, 96, 8, 1300);
  device.shares_host_memory = true;
  device.has_double = false;
  return device;
}

Device make_unusable_gpu() {
  Device device = make_gpu("broken");
  device.unusable = "its driver has no compiler";
  return device;
}

Machine make_machine(std::vector<Device> devices) {
  rank_devices(devices);
  return {std::move(devices), {}};
}

Names get_names(const std::vector<Device>& devices) {
  Names result;
  for (const Device& device : devices) result.push_back(device.name);
  return result;
}

Selection select_from(const Machine& machine, const std::string& use, Precision precision = Precision::single) {
  return select_devices(machine, use, precision, {"run.ini", 7});
}

Names get_selected_names(const Machine& machine, const std::string& use) {
  return get_names(select_from(machine, use).devices);
}

Machine make_workstation() {
  return make_machine({make_unusable_gpu(), make_emulator(), make_cpu(), make_integrated_gpu(), make_gpu()});
}

TEST_CASE("devices rank fastest first, then emulators, then unusable ones") {
  const Machine machine = make_workstation();
  CHECK(get_names(machine.devices) == Names{"card", "integrated", "cpu", "emulator", "broken"});
  CHECK(machine.devices[3].index == 3);
}

TEST_CASE("a server processor outranks an integrated GPU but not a card") {
  const Device server = make_device("server", DeviceKind::cpu, 1, 256, 16, 3500);
  const Device small_card = make_device("card", DeviceKind::gpu, 0, 40, 64, 1590);
  CHECK(get_names(make_machine({make_integrated_gpu(), server, small_card}).devices) ==
        Names{"card", "server", "integrated"});
}

TEST_CASE("memory, then enumeration order, breaks ties") {
  std::vector<Device> cards;
  for (const char* name : {"a", "b", "c", "d", "e", "f", "g", "h"}) cards.push_back(make_gpu(name));
  cards[5].memory_bytes = 1;
  CHECK(get_selected_names(make_machine(cards), "all") == Names{"f", "a", "b", "c", "d", "e", "g", "h"});
}

TEST_CASE("keywords pick their devices") {
  const Machine machine = make_workstation();
  CHECK(get_selected_names(machine, "auto") == Names{"card", "integrated", "cpu"});
  CHECK(get_selected_names(machine, "all") == Names{"card", "integrated", "cpu"});
  CHECK(get_selected_names(machine, "fastest") == Names{"card"});
  CHECK(get_selected_names(machine, "gpu") == Names{"card", "integrated"});
  CHECK(get_selected_names(machine, "cpu") == Names{"cpu"});
  CHECK(select_from(machine, "auto").automatic);
  CHECK_FALSE(select_from(machine, "all").automatic);
}

TEST_CASE("every skipped device and platform is noted with its reason") {
  Machine machine = make_workstation();
  machine.problems = {"platform X is skipped"};
  const Selection selection = select_from(machine, "auto", Precision::double_);
  CHECK(get_names(selection.devices) == Names{"card", "cpu"});
  CHECK(selection.notes == Names{"platform X is skipped",
                                 "device 1 (integrated) is skipped: it has no double precision",
                                 "device 3 (emulator) is skipped: it is an emulator",
                                 "device 4 (broken) is skipped: its driver has no compiler"});
}

TEST_CASE("an emulator runs when it is named or alone") {
  CHECK(get_selected_names(make_workstation(), "3") == Names{"emulator"});
  CHECK(get_selected_names(make_machine({make_emulator(), make_unusable_gpu()}), "auto") == Names{"emulator"});
}

TEST_CASE("hardware that two platforms expose is used once") {
  Device first = make_gpu();
  Device second = make_gpu("card, other driver");
  second.platform_index = 5;
  Device other_cpu = make_cpu("cpu, other driver");
  other_cpu.platform_index = 5;

  CHECK(get_selected_names(make_machine({make_cpu(), other_cpu}), "cpu") == Names{"cpu"});
  CHECK(get_selected_names(make_machine({make_cpu(), other_cpu}), "0,1").size() == 2);
  CHECK(get_selected_names(make_machine({make_cpu(), make_cpu()}), "all").size() == 2);

  first.bus_address = second.bus_address = "0000:65:00.0";
  CHECK(get_selected_names(make_machine({first, second}), "auto") == Names{"card"});
  second.name = first.name;
  second.bus_address = "0000:66:00.0";
  CHECK(get_selected_names(make_machine({first, second}), "gpu").size() == 2);
  second.bus_address = "";
  CHECK(get_selected_names(make_machine({first, second}), "gpu").size() == 1);
  first.has_double = false;
  CHECK(select_from(make_machine({first, second}), "all", Precision::double_).devices.at(0).platform_index == 5);
}

TEST_CASE("indices name workers in order and may repeat") {
  for (const char* use : {"2,0,0", "2, 0, 0", "2 0 0"})
    CHECK(get_selected_names(make_workstation(), use) == Names{"cpu", "card", "card"});
}

TEST_CASE("a choice that cannot be met is rejected with the cause") {
  const Machine machine = make_workstation();
  CHECK_THROWS_WITH_AS(select_from(machine, "5"), Contains("run.ini:7: there is no device 5"), InputError);
  CHECK_THROWS_WITH_AS(select_from(machine, "4"), Contains("no compiler"), InputError);
  CHECK_THROWS_WITH_AS(select_from(machine, "1", Precision::double_), Contains("precision = float"), InputError);
  CHECK_THROWS_WITH_AS(select_from(machine, "fastets"), Contains("did you mean 'fastest'?"), InputError);
  for (const char* use : {"", ",", "-1", "0.5", "0,gpu", "99999999999999999999999"}) {
    CHECK_THROWS_WITH_AS(select_from(machine, use), Contains("neither a list"), InputError);
  }
  std::string crowd;
  for (int i = 0; i < 257; ++i) crowd += "0 ";
  CHECK_THROWS_WITH_AS(select_from(machine, crowd), Contains("the limit is 256"), InputError);
  CHECK_THROWS_WITH_AS(select_from(make_machine({make_cpu()}), "gpu"), Contains("no usable gpu"), InputError);
  CHECK_THROWS_WITH_AS(select_from(make_machine({make_integrated_gpu()}), "auto", Precision::double_),
                       Contains("precision = float"), InputError);
  CHECK_THROWS_WITH_AS(select_from(make_machine({make_unusable_gpu()}), "auto"), Contains("no compiler"), SystemError);
}

}  // namespace
}  // namespace halocline
