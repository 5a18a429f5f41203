#include "engine/comm/message_channel.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace halocline {
namespace {

// The receiver copies directly from the sender's memory. It holds `mutex` meanwhile, so that an interrupted sender
// cannot free that memory.
struct SharedState {
  std::mutex mutex;
  std::condition_variable changed;
  std::array<std::optional<std::span<const std::byte>>, 2> pending;  // by sender
  bool is_interrupted = false;
};

class ThreadChannel final : public MessageChannel {
 public:
  ThreadChannel(std::shared_ptr<SharedState> state, int end) : state_(std::move(state)), end_(end) {}

  void send(std::span<const std::byte> message) override {
    const std::lock_guard lock(state_->mutex);
    state_->pending[end_] = message;
    state_->changed.notify_all();
  }

  void finish_sending() override {
    std::unique_lock lock(state_->mutex);
    wait(lock, [&] { return !state_->pending[end_]; });
  }

  void receive(std::span<std::byte> message) override {
    auto& pending = state_->pending[1 - end_];
    std::unique_lock lock(state_->mutex);
    wait(lock, [&] { return pending.has_value(); });
    std::ranges::copy(*pending, message.begin());
    pending.reset();
    state_->changed.notify_all();
  }

  void interrupt() override {
    const std::lock_guard lock(state_->mutex);
    state_->is_interrupted = true;
    state_->changed.notify_all();
  }

 private:
  template <typename Condition>
  void wait(std::unique_lock<std::mutex>& lock, Condition condition) {
    state_->changed.wait(lock, [&] { return state_->is_interrupted || condition(); });
    if (state_->is_interrupted) throw Interrupted{};
  }

  std::shared_ptr<SharedState> state_;
  int end_;
};

}  // namespace

std::pair<std::unique_ptr<MessageChannel>, std::unique_ptr<MessageChannel>> create_thread_channel() {
  const auto state = std::make_shared<SharedState>();
  return {std::make_unique<ThreadChannel>(state, 0), std::make_unique<ThreadChannel>(state, 1)};
}

}  // namespace halocline
