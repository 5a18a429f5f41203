// The processes that share a run. The base class serves a single process, and the MPI module overrides it.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "engine/comm/message_channel.hpp"
#include "engine/comm/serialization.hpp"

namespace halocline {

std::string get_host_name();
std::size_t get_host_id();  // equal for all ranks on this host

// Every member is defined in this header, so that the MPI module needs no symbol of the executable.
class Communicator {
 public:
  Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  [[nodiscard]] virtual int rank() const { return 0; }
  [[nodiscard]] virtual int count() const { return 1; }

  // Returns the bytes of every rank, in rank order. All ranks call it together, from their main threads.
  // Throws Interrupted if a rank has called `finalize` instead.
  virtual std::vector<Bytes> all_gather_bytes(Bytes local) { return {std::move(local)}; }

  // This rank's end of a channel to `peer_rank`, which passes the same `tag`. One thread at a time may use an end.
  virtual std::unique_ptr<MessageChannel> open_channel(int /*peer_rank*/, int /*tag*/) {
    throw std::logic_error("open_channel needs more than one rank");
  }

  // Returns when all ranks have called it, after which they can gather again but cannot use channels. With
  // `has_failed`, the blocking calls of the other ranks throw Interrupted.
  virtual void finalize(bool /*has_failed*/) {}

  // Concatenates `local` of every rank, in rank order. serialization.hpp lists the possible value types.
  template <typename Value>
  std::vector<Value> all_gather(const std::vector<Value>& local) {
    Bytes bytes;
    for (const Value& value : local) serialize(value, bytes);
    std::vector<Value> gathered;
    for (const Bytes& part : all_gather_bytes(std::move(bytes))) {
      for (std::span<const std::byte> input = part; !input.empty();) deserialize(input, gathered.emplace_back());
    }
    return gathered;
  }
};

}  // namespace halocline
