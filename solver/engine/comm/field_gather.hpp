// Streams a distributed field to rank 0, so that no rank holds the whole grid.
#pragma once

#include "engine/comm/communicator.hpp"
#include "engine/types.hpp"

namespace halocline {

constexpr int field_gather_tag = 0;  // other channels use larger tags

// `read_local` must pass this rank's cells to its argument. `sink` receives those of all ranks, on rank 0 only.
void gather_field(Communicator& communicator, const std::function<void(const FieldSink&)>& read_local,
                  const FieldSink& sink);

}  // namespace halocline
