#include "mpi/host.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>

namespace halocline {
namespace {

void append_share(std::span<const Device> devices, Index index, Index rank_count, bool at_least_one,
                  std::vector<Device>& share) {
  const Index first = index * std::ssize(devices) / rank_count;
  const Index end = std::max((index + 1) * std::ssize(devices) / rank_count, at_least_one ? first + 1 : first);
  share.insert(share.end(), devices.begin() + first, devices.begin() + end);
}

}  // namespace

int get_core_share(Communicator& communicator) {
  struct Affinity {
    std::size_t host = 0;
    cpu_set_t cores{};
  };
  Affinity local{get_host_id()};
  sched_getaffinity(0, sizeof local.cores, &local.cores);
  const std::vector<Affinity> affinities = communicator.all_gather(std::vector{local});
  double share = 1e-6;  // keeps a rounded sum from truncating to the integer below
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    const auto uses_core = [&](const Affinity& affinity) {
      return affinity.host == local.host && CPU_ISSET(core, &affinity.cores);
    };
    if (uses_core(local)) share += 1.0 / static_cast<double>(std::ranges::count_if(affinities, uses_core));
  }
  return std::max(1, static_cast<int>(share));
}

Selection get_device_share(const Selection& selection, Communicator& communicator) {
  // A scheduler or the user may already have given each rank its own devices.
  std::string signature = std::to_string(get_host_id());
  for (const Device& device : selection.devices) signature += fmt::format(" {} {}", device.index, device.bus_address);
  const std::vector<std::size_t> all = communicator.all_gather(std::vector{std::hash<std::string>{}(signature)});
  const auto local = all.begin() + communicator.rank();
  return distribute_devices(selection, static_cast<int>(std::count(all.begin(), local, *local)),
                            static_cast<int>(std::ranges::count(all, *local)));
}

Selection distribute_devices(const Selection& selection, int index, int rank_count) {
  // With `auto`, ranks share the fastest device in preference to one of them having only a slower device.
  const std::vector<Device>& devices = selection.devices;
  const auto first_slower = std::ranges::find_if(
      devices, [&](const Device& device) { return selection.automatic && device.name != devices.front().name; });
  Selection share{.devices = {}, .automatic = selection.automatic, .notes = selection.notes};
  append_share({devices.begin(), first_slower}, index, rank_count, true, share.devices);
  append_share({first_slower, devices.end()}, index, rank_count, false, share.devices);
  return share;
}

}  // namespace halocline
