#include "mpi/mpi_transport.hpp"

#include <numeric>
#include <thread>

#include "common/error.hpp"

namespace halocline {
namespace {

using namespace std::chrono_literals;

constexpr int failure_tag = 32767;  // the largest that the standard guarantees

int get_byte_count(std::span<const std::byte> bytes) { return static_cast<int>(bytes.size()); }

}  // namespace

MpiTransport::MpiTransport() {
  int level = MPI_THREAD_SINGLE;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
  if (level < MPI_THREAD_SERIALIZED)
    throw SystemError("this Open MPI does not provide MPI_THREAD_SERIALIZED; install one with thread support");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
}

MpiTransport::~MpiTransport() {
  wait_until([&] { return discarded_.empty(); }, false);
  MPI_Finalize();
}

// A CPU device computes on the cores that poll here, so a long wait sleeps, each time for 1/16 of the time waited.
template <typename Condition>
void MpiTransport::wait_until(Condition condition, bool may_sleep) {
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    {
      const std::lock_guard lock(mutex_);
      if (condition()) return;
      poll_for_failure();
    }
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (may_sleep && waited > 200us) {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 16, 1ms));
    } else {
      std::this_thread::yield();
    }
  }
}

bool MpiTransport::is_complete(MPI_Request& request) {
  int done = 0;
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

std::optional<MPI_Message> MpiTransport::probe_message(int source_rank, int tag, MPI_Status* status) {
  int found = 0;
  MPI_Message message{};
  MPI_Improbe(source_rank, tag, MPI_COMM_WORLD, &found, &message, status);
  return found != 0 ? std::optional(message) : std::nullopt;
}

void MpiTransport::poll_for_failure() {
  MPI_Status status{};
  while (auto message = probe_message(MPI_ANY_SOURCE, has_failed_ ? MPI_ANY_TAG : failure_tag, &status)) {
    has_failed_ = true;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    DiscardedMessage& discarded = discarded_.emplace_back(DiscardedMessage{Bytes(size)});
    MPI_Imrecv(discarded.bytes.data(), size, MPI_BYTE, &*message, &discarded.request);
  }
  discarded_.remove_if([&](DiscardedMessage& discarded) { return is_complete(discarded.request); });
}

void MpiTransport::announce_failure() {
  const std::lock_guard lock(mutex_);
  poll_for_failure();
  if (std::exchange(has_failed_, true)) return;
  for (int peer_rank = 0; peer_rank < count_; ++peer_rank) {
    if (peer_rank == rank_) continue;
    MPI_Request request{};
    MPI_Isend(nullptr, 0, MPI_BYTE, peer_rank, failure_tag, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  }
}

MPI_Request MpiTransport::start_sending(std::span<const std::byte> message, int destination_rank, int tag) {
  const std::lock_guard lock(mutex_);
  MPI_Request request{};
  MPI_Isend(message.data(), get_byte_count(message), MPI_BYTE, destination_rank, tag, MPI_COMM_WORLD, &request);
  return request;
}

void MpiTransport::wait_for_request(MPI_Request request) {
  wait_until([&] { return is_complete(request); }, true);
}

void MpiTransport::receive(std::span<std::byte> message, int source_rank, int tag) {
  MPI_Request request{};
  const auto try_start_receive = [&] {
    if (has_failed_) throw Interrupted{};
    auto matched = probe_message(source_rank, tag, MPI_STATUS_IGNORE);
    if (matched) MPI_Imrecv(message.data(), get_byte_count(message), MPI_BYTE, &*matched, &request);
    return matched.has_value();
  };
  wait_until(try_start_receive, true);
  wait_until([&] { return is_complete(request); }, false);
}

std::vector<int> MpiTransport::all_gather_integer(int local) {
  std::vector<int> all(count_);
  MPI_Request request{};
  {
    const std::lock_guard lock(mutex_);
    MPI_Iallgather(&local, sizeof local, MPI_BYTE, all.data(), sizeof local, MPI_BYTE, MPI_COMM_WORLD, &request);
  }
  wait_for_request(request);
  return all;
}

Bytes MpiTransport::all_gather_bytes(const Bytes& local, const std::vector<int>& sizes) {
  std::vector<int> offsets(count_);
  std::exclusive_scan(sizes.begin(), sizes.end(), offsets.begin(), 0);
  Bytes all(offsets.back() + sizes.back());
  MPI_Request request{};
  {
    const std::lock_guard lock(mutex_);
    MPI_Iallgatherv(local.data(), get_byte_count(local), MPI_BYTE, all.data(), sizes.data(), offsets.data(), MPI_BYTE,
                    MPI_COMM_WORLD, &request);
  }
  wait_for_request(request);
  return all;
}

}  // namespace halocline
