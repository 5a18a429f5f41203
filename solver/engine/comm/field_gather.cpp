#include "engine/comm/field_gather.hpp"

#include <mutex>

namespace halocline {

void gather_field(Communicator& communicator, const std::function<void(const FieldSink&)>& read_local,
                  const FieldSink& sink) {
  struct ChunkHeader {
    Index colour_channel = 0;
    Index first_cell = 0;
    Index byte_count = 0;  // 0 after a rank's last chunk
  } header;
  const auto header_bytes = std::as_writable_bytes(std::span(&header, 1));

  if (communicator.rank() > 0) {
    const std::unique_ptr<MessageChannel> channel = communicator.open_channel(0, field_gather_tag);
    std::mutex channel_mutex;
    read_local([&](int colour_channel, Index first_cell, std::span<const std::byte> values) {
      const std::lock_guard lock(channel_mutex);
      header = {colour_channel, first_cell, std::ssize(values)};
      channel->send_and_wait(header_bytes);
      channel->send_and_wait(values);
    });
    header = {};
    channel->send_and_wait(header_bytes);
    return;
  }

  read_local(sink);
  Bytes values;
  for (int rank = 1; rank < communicator.count(); ++rank) {
    const std::unique_ptr<MessageChannel> channel = communicator.open_channel(rank, field_gather_tag);
    for (channel->receive(header_bytes); header.byte_count > 0; channel->receive(header_bytes)) {
      values.resize(header.byte_count);
      channel->receive(values);
      sink(static_cast<int>(header.colour_channel), header.first_cell, values);
    }
  }
}

}  // namespace halocline
