// How the ranks on one host divide its cores and devices. All ranks call these together.
#pragma once

#include "devices/selection.hpp"
#include "engine/comm/communicator.hpp"

namespace halocline {

// The number of cores in this rank's affinity mask, where a core in the masks of N ranks counts 1/N. At least 1.
int get_core_share(Communicator& communicator);

// This rank's part of `selection`, which is divided among the ranks on this host that have the same selection.
Selection get_device_share(const Selection& selection, Communicator& communicator);

// Part `index` of `rank_count` parts. It is never empty: consecutive ranks share a device if there are too few.
Selection distribute_devices(const Selection& selection, int index, int rank_count);

}  // namespace halocline
