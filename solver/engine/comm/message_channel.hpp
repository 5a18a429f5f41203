// One end of a connection between two workers: threads of one process, or of two MPI ranks.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

namespace halocline {

// Thrown in a worker that was waiting for another worker when that one failed.
struct Interrupted {};

class MessageChannel {
 public:
  MessageChannel() = default;
  MessageChannel(const MessageChannel&) = delete;
  MessageChannel& operator=(const MessageChannel&) = delete;
  virtual ~MessageChannel() = default;

  // Does not block. `message` must stay unchanged until `finish_sending` returns or this end is destroyed.
  virtual void send(std::span<const std::byte> message) = 0;
  virtual void finish_sending() = 0;
  void send_and_wait(std::span<const std::byte> message) {
    send(message);
    finish_sending();
  }
  // Waits for the peer's next message, which must have the size of `message`.
  virtual void receive(std::span<std::byte> message) = 0;
  // Ends current and future waits at both ends; `receive` then throws Interrupted. Any thread may call it.
  virtual void interrupt() = 0;
};

// The two ends of a channel between threads of this process.
std::pair<std::unique_ptr<MessageChannel>, std::unique_ptr<MessageChannel>> create_thread_channel();

}  // namespace halocline
