#include "engine/runtime/halo_transport.hpp"

#include "devices/query.hpp"
#include "engine/runtime/device_memory.hpp"

namespace halocline {
namespace {

class HostTransport final : public HaloTransport {
 public:
  HostTransport(const DeviceContext& device_context, MessageChannel& channel, Index real_count)
      : channel_(channel),
        transfer_queue_(device_context.context, handle(device_context.device)),
        send_buffer_(device_context.allocate(real_count)),
        receive_buffer_(device_context.allocate(real_count)),
        send_memory_(transfer_queue_, real_count * device_context.model.real_bytes()),
        receive_memory_(transfer_queue_, real_count * device_context.model.real_bytes()) {}

  const cl::Buffer& acquire_send_buffer() override { return send_buffer_; }

  void prepare_send(const HaloMessage& message, std::size_t byte_count) override {
    byte_count_ = byte_count;
    const std::vector<cl::Event> dependencies{message.ready};
    transfer_queue_.enqueueReadBuffer(message.buffer, CL_FALSE, 0, byte_count, send_memory_.bytes().data(),
                                      &dependencies, &downloaded_);
    transfer_queue_.flush();
  }

  void send() override {
    downloaded_.wait();
    channel_.send(send_memory_.bytes().first(byte_count_));
  }

  HaloMessage receive() override {
    channel_.receive(receive_memory_.bytes().first(byte_count_));
    HaloMessage message{receive_buffer_, {}};
    transfer_queue_.enqueueWriteBuffer(receive_buffer_, CL_TRUE, 0, byte_count_, receive_memory_.bytes().data(),
                                       nullptr, &message.ready);
    return message;
  }

 private:
  MessageChannel& channel_;
  cl::CommandQueue transfer_queue_;
  cl::Buffer send_buffer_, receive_buffer_;
  PinnedMemory send_memory_, receive_memory_;
  cl::Event downloaded_;
  std::size_t byte_count_ = 0;
};

class DeviceTransport final : public HaloTransport {
 public:
  DeviceTransport(const DeviceContext& device_context, MessageChannel& channel, Index real_count)
      : channel_(channel),
        messages_{{{device_context.allocate(real_count), {}}, {device_context.allocate(real_count), {}}}} {}

  // Two buffers suffice: this worker has waited for the neighbour's previous message, which the neighbour packed after
  // unpacking the buffer that is reused here.
  const cl::Buffer& acquire_send_buffer() override {
    std::swap(messages_[0], messages_[1]);
    return messages_[0].buffer;
  }

  void prepare_send(const HaloMessage& message, std::size_t /*byte_count*/) override {
    messages_[0] = message;
    handles_ = {message.buffer(), message.ready()};
  }

  void send() override { channel_.send(std::as_bytes(std::span(&handles_, 1))); }

  HaloMessage receive() override {
    Handles received;
    channel_.receive(std::as_writable_bytes(std::span(&received, 1)));
    return {cl::Buffer(received.buffer, true), cl::Event(received.ready, true)};
  }

 private:
  struct Handles {
    cl_mem buffer = nullptr;
    cl_event ready = nullptr;
  };

  MessageChannel& channel_;
  std::array<HaloMessage, 2> messages_;
  Handles handles_;
};

}  // namespace

std::unique_ptr<HaloTransport> create_host_transport(const DeviceContext& device_context, MessageChannel& channel,
                                                     Index real_count) {
  return std::make_unique<HostTransport>(device_context, channel, real_count);
}

std::unique_ptr<HaloTransport> create_device_transport(const DeviceContext& device_context, MessageChannel& channel,
                                                       Index real_count) {
  return std::make_unique<DeviceTransport>(device_context, channel, real_count);
}

}  // namespace halocline
