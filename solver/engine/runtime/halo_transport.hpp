// Carries halo messages between two workers. OpenCL does not let two queues use one buffer at once, so halos are packed
// into separate message buffers.
#pragma once

#include <memory>

#include "engine/comm/message_channel.hpp"
#include "engine/runtime/device_context.hpp"

namespace halocline {

struct HaloMessage {
  cl::Buffer buffer;
  cl::Event ready;  // completes when `buffer` has been written
};

// In each exchange, both workers call these functions once, in this order, and then MessageChannel::finish_sending.
class HaloTransport {
 public:
  HaloTransport() = default;
  HaloTransport(const HaloTransport&) = delete;
  HaloTransport& operator=(const HaloTransport&) = delete;
  virtual ~HaloTransport() = default;

  virtual const cl::Buffer& acquire_send_buffer() = 0;
  virtual void prepare_send(const HaloMessage& message, std::size_t byte_count) = 0;  // does not block
  virtual void send() = 0;
  virtual HaloMessage receive() = 0;
};

// Copies messages of up to `real_count` values through pinned host memory, on a separate queue.
std::unique_ptr<HaloTransport> create_host_transport(const DeviceContext& device_context, MessageChannel& channel,
                                                     Index real_count);
// For two queues of one context. Only OpenCL handles cross `channel`, and neither thread waits for the device.
std::unique_ptr<HaloTransport> create_device_transport(const DeviceContext& device_context, MessageChannel& channel,
                                                       Index real_count);

}  // namespace halocline
