#include "engine/runtime/halo_exchange.hpp"

namespace halocline {

void HaloExchange::set_layout(const ArrayLayout& layout, Index max_buffer_count) {
  layout_ = layout;
  sends_.clear();
  receives_.clear();
  if (layout.halo == 0 || (!has_neighbour(0) && !has_neighbour(1))) return;
  for (const BoxCopy& copy : plan_halo_copies(device_context_.model.problem.grid, layout)) {
    (copy.source_owner == Owner::self ? sends_ : receives_).push_back(copy);
  }
  for (const int side : {0, 1}) {
    if (!has_neighbour(side) || transports_[side]) continue;
    transports_[side] = (neighbours_[side].shares_context ? create_device_transport : create_host_transport)(
        device_context_, *neighbours_[side].channel, max_buffer_count * layout.halo * layout.get_slice_pitch());
  }
}

BufferView HaloExchange::get_message_view(const HaloMessage& message, const Box& box, Index buffer_index) const {
  const Index first_value = buffer_index * layout_.halo * layout_.get_slice_pitch();
  return {message.buffer, layout_, first_value - layout_.get_slice_start(box.begin[layout_.axis])};
}

void HaloExchange::start(std::vector<cl::Buffer> buffers) {
  if (!is_active() || buffers.empty()) return;
  buffers_ = std::move(buffers);
  for (const BoxCopy& copy : sends_) {
    HaloTransport& transport = *transports_[std::to_underlying(copy.destination_owner)];
    HaloMessage message{transport.acquire_send_buffer(), {}};
    for (Index index = 0; index < std::ssize(buffers_); ++index) {
      enqueue_box_copy(device_context_, {buffers_[index], layout_}, get_message_view(message, copy.source, index),
                       copy.source, nullptr, &message.ready);
    }
    device_context_.queue.flush();
    transport.prepare_send(
        message, buffers_.size() * layout_.halo * layout_.get_slice_pitch() * device_context_.model.real_bytes());
  }
}

void HaloExchange::finish() {
  if (buffers_.empty()) return;
  device_context_.queue.flush();
  for (const BoxCopy& copy : sends_) transports_[std::to_underlying(copy.destination_owner)]->send();
  for (const BoxCopy& copy : receives_) {
    const HaloMessage message = transports_[std::to_underlying(copy.source_owner)]->receive();
    const std::vector<cl::Event> dependencies{message.ready};
    for (Index index = 0; index < std::ssize(buffers_); ++index) {
      enqueue_box_copy(device_context_, get_message_view(message, copy.destination, index), {buffers_[index], layout_},
                       copy.destination, &dependencies);
    }
  }
  for (const BoxCopy& copy : sends_) get_channel(copy.destination_owner).finish_sending();
  buffers_.clear();
}

}  // namespace halocline
