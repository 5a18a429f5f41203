// Exchanges the slices at the ends of a subdomain with its neighbours, while the device continues to compute.
#pragma once

#include "engine/runtime/box_copy.hpp"
#include "engine/runtime/halo_transport.hpp"

namespace halocline {

struct Neighbour {
  MessageChannel* channel = nullptr;  // null if there is no neighbour
  bool shares_context = false;
};
using Neighbours = std::array<Neighbour, 2>;  // low, high

// Does nothing for a worker without neighbours.
class HaloExchange {
 public:
  HaloExchange(const DeviceContext& device_context, const Neighbours& neighbours)
      : device_context_(device_context), neighbours_(neighbours) {}

  [[nodiscard]] MessageChannel& get_channel(Owner owner) const {
    return *neighbours_[std::to_underlying(owner)].channel;
  }
  [[nodiscard]] bool has_neighbour(int side) const { return neighbours_[side].channel != nullptr; }
  [[nodiscard]] bool is_active() const { return !sends_.empty(); }

  // The first call allocates the messages, so later calls must keep `max_buffer_count` and the size of a halo.
  void set_layout(const ArrayLayout& layout, Index max_buffer_count);
  // Starts to send the edge slices of `buffers`, once the commands enqueued so far have run.
  void start(std::vector<cl::Buffer> buffers);
  // Waits for the neighbours, and enqueues the copies of their slices to the halos of the same buffers.
  void finish();

 private:
  // The part of `message` that holds `box` of the buffer with this index.
  [[nodiscard]] BufferView get_message_view(const HaloMessage& message, const Box& box, Index buffer_index) const;

  const DeviceContext& device_context_;
  Neighbours neighbours_;
  std::array<std::unique_ptr<HaloTransport>, 2> transports_;  // by neighbour
  ArrayLayout layout_;
  std::vector<BoxCopy> sends_, receives_;
  std::vector<cl::Buffer> buffers_;  // of the exchange in progress
};

}  // namespace halocline
