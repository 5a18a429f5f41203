// How the ranks on one host divide its devices.
#include <doctest/doctest.h>

#include "mpi/host.hpp"

namespace halocline {
namespace {

using DeviceIndices = std::vector<std::vector<int>>;

DeviceIndices get_distribution(const std::vector<std::string>& names, bool automatic, int rank_count) {
  Selection selection;
  selection.automatic = automatic;
  for (const std::string& name : names) {
    Device& device = selection.devices.emplace_back();
    device.name = name;
    device.index = static_cast<int>(selection.devices.size()) - 1;
  }
  DeviceIndices indices(rank_count);
  for (int rank = 0; rank < rank_count; ++rank) {
    for (const Device& device : distribute_devices(selection, rank, rank_count).devices)
      indices[rank].push_back(device.index);
  }
  return indices;
}

TEST_CASE("equal devices are distributed in order") {
  const std::vector<std::string> four(4, "GPU");
  for (const bool automatic : {false, true}) {
    CHECK(get_distribution(four, automatic, 1) == DeviceIndices{{0, 1, 2, 3}});
    CHECK(get_distribution(four, automatic, 2) == DeviceIndices{{0, 1}, {2, 3}});
    CHECK(get_distribution(four, automatic, 3) == DeviceIndices{{0}, {1}, {2, 3}});
    CHECK(get_distribution(four, automatic, 4) == DeviceIndices{{0}, {1}, {2}, {3}});
    CHECK(get_distribution({"GPU", "GPU"}, automatic, 5) == DeviceIndices{{0}, {0}, {0}, {1}, {1}});
  }
}

TEST_CASE("with auto, no rank has only a slower device") {
  CHECK(get_distribution({"GPU", "CPU"}, true, 2) == DeviceIndices{{0}, {0, 1}});
  CHECK(get_distribution({"GPU", "GPU", "CPU"}, true, 2) == DeviceIndices{{0}, {1, 2}});
  CHECK(get_distribution({"GPU", "CPU"}, false, 2) == DeviceIndices{{0}, {1}});
}

}  // namespace
}  // namespace halocline
