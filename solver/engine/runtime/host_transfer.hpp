// Moves arrays between a device and the host, in chunks of a few megabytes.
#pragma once

#include <functional>

#include "engine/comm/message_channel.hpp"
#include "engine/runtime/box_copy.hpp"

namespace halocline {

// Receives consecutive cells without ghost cells. `first_cell` is a flat index in the whole grid.
using ChunkSink = std::function<void(Index first_cell, std::span<const std::byte> values)>;

// Fills the owned slices and the halos of `destination`.
void load_array(const DeviceContext& device_context, const BufferView& destination, const ArraySource& source,
                int colour_channel);
// Passes the owned cells of `source` to `sink`, in order.
void read_array(const DeviceContext& device_context, const BufferView& source, const ChunkSink& sink);

// The two halves of a blocking copy between workers. `box` must consist of whole slices; see get_slice_box.
void send_box(const DeviceContext& device_context, const BufferView& source, const Box& box, MessageChannel& channel);
void receive_box(const DeviceContext& device_context, const BufferView& destination, const Box& box,
                 MessageChannel& channel);

}  // namespace halocline
