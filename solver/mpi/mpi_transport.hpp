// Sends and receives MPI messages for all threads of this rank, and propagates failures to the other ranks.
//
// Every MPI call is nonblocking and under one mutex, so MPI_THREAD_SERIALIZED suffices. A send must complete before its
// memory is freed, so after a failure a rank receives and discards every incoming message.
#pragma once

#include <mpi.h>

#include <list>
#include <mutex>
#include <optional>

#include "engine/comm/communicator.hpp"

namespace halocline {

class MpiTransport {
 public:
  MpiTransport();
  ~MpiTransport();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int count() const { return count_; }

  MPI_Request start_sending(std::span<const std::byte> message, int destination_rank, int tag);
  void wait_for_request(MPI_Request request);
  // Throws Interrupted once any rank has failed.
  void receive(std::span<std::byte> message, int source_rank, int tag);

  // All ranks call these in the same order, from one thread.
  std::vector<int> all_gather_integer(int local);
  Bytes all_gather_bytes(const Bytes& local, const std::vector<int>& sizes);

  void announce_failure();

 private:
  struct DiscardedMessage {
    Bytes bytes;
    MPI_Request request{};
  };

  template <typename Condition>
  void wait_until(Condition condition, bool may_sleep);
  bool is_complete(MPI_Request& request);
  std::optional<MPI_Message> probe_message(int source_rank, int tag, MPI_Status* status);
  void poll_for_failure();

  int rank_ = 0;
  int count_ = 1;
  std::mutex mutex_;
  bool has_failed_ = false;
  std::list<DiscardedMessage> discarded_;  // whose receives have not completed
};

}  // namespace halocline
