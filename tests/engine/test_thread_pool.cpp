// Threads and the channels between them, without any device.
#include <doctest/doctest.h>

#include <atomic>
#include <stdexcept>

#include "engine/comm/communicator.hpp"
#include "engine/comm/thread_pool.hpp"

namespace halocline {
namespace {

// Each thread has a channel to the next, and the last to the first.
struct Ring {
  explicit Ring(int size) : to_next(size), to_previous(size), thread_pool(size, [this] { interrupt(); }) {
    for (int n = 0; n < size; ++n) std::tie(to_next[n], to_previous[(n + 1) % size]) = create_thread_channel();
  }

  void interrupt() const {
    for (const auto& channel : to_next) channel->interrupt();
  }

  // Sends `value` to both neighbours, like a halo exchange. Returns the values of the previous and the next thread.
  [[nodiscard]] std::pair<int, int> exchange_values(int thread_index, const int& value) const {
    std::pair<int, int> received;
    to_next[thread_index]->send(std::as_bytes(std::span(&value, 1)));
    to_previous[thread_index]->send(std::as_bytes(std::span(&value, 1)));
    to_previous[thread_index]->receive(std::as_writable_bytes(std::span(&received.first, 1)));
    to_next[thread_index]->receive(std::as_writable_bytes(std::span(&received.second, 1)));
    to_next[thread_index]->finish_sending();
    to_previous[thread_index]->finish_sending();
    return received;
  }

  std::vector<std::unique_ptr<MessageChannel>> to_next, to_previous;
  ThreadPool thread_pool;
};

TEST_CASE("channels deliver each message once and in order, across tasks") {
  for (const int size : {2, 3, 8}) {
    Ring ring(size);
    std::atomic<int> correct_count = 0;
    for (int task = 0; task < 20; ++task) {
      ring.thread_pool.run([&](int thread_index) {
        for (int base = 0; base < 2000; base += 100) {
          const std::pair expected(base + (thread_index + size - 1) % size, base + (thread_index + 1) % size);
          if (ring.exchange_values(thread_index, base + thread_index) == expected) ++correct_count;
        }
      });
    }
    CHECK(correct_count == size * 20 * 20);
  }
}

TEST_CASE("a thread's exception interrupts all other threads, and is the one that is rethrown") {
  constexpr int size = 5;
  for (int trial = 0; trial < 100; ++trial) {
    Ring ring(size);
    std::atomic<int> interrupted_count = 0;
    const auto exchange_until_failure = [&](int thread_index) {
      for (int round = 0;; ++round) {
        if (thread_index == trial % size && round == trial / size) throw std::runtime_error("the cause");
        try {
          static_cast<void>(ring.exchange_values(thread_index, trial));
        } catch (const Interrupted&) {
          ++interrupted_count;
          throw;
        }
      }
    };
    CHECK_THROWS_WITH_AS(ring.thread_pool.run(exchange_until_failure), "the cause", std::runtime_error);
    CHECK(interrupted_count == size - 1);
    CHECK_NOTHROW(ring.thread_pool.run([](int /*member*/) {}));
  }
}

struct Record {
  int index = 0;
  std::vector<double> values;

  static auto tie_members(auto& self) { return std::tie(self.index, self.values); }
  bool operator==(const Record&) const = default;
};

TEST_CASE("all_gather preserves structs that hold vectors of different lengths") {
  const std::vector<Record> records{{1, {0.5, -2}}, {2, {}}, {3, {7}}};
  Communicator communicator;
  CHECK(communicator.all_gather(records) == records);
  CHECK(communicator.all_gather(std::vector<Record>{}).empty());
}

}  // namespace
}  // namespace halocline
