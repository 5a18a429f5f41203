// The signals are blocked in all threads and received with sigwait. Handlers would not work: LLVM, inside PoCL,
// replaces them with its own when it compiles a program.
#include "cli/stop_signals.hpp"

#include <pthread.h>

#include <array>
#include <atomic>
#include <boost/thread/thread_only.hpp>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <thread>

#include "cli/exit_status.hpp"

namespace halocline {
namespace {

using namespace std::chrono_literals;
using SteadyClock = std::chrono::steady_clock;

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU};
// `timeout` and job schedulers deliver one signal both to the process and to its group.
constexpr auto duplicate_interval = 250ms;
// After a second signal, a checkpoint that is nearly complete gets this long.
constexpr auto forced_exit_delay = 2s;

enum class SignalMode { default_action, exit, defer };

std::atomic<SignalMode> signal_mode = SignalMode::default_action;
std::atomic<int> deferred_signal = 0;

void take_default_action(int number) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, number);
  std::signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(number);
}

[[noreturn]] void force_exit(int number) {
  std::this_thread::sleep_for(forced_exit_delay);
  std::fputs("solver: ended by a second signal; --resume continues from the newest complete checkpoint\n", stderr);
  std::_Exit(exit_status::stopped_by(number));
}

void receive_signals(const sigset_t& signals, const sigset_t& initially_ignored) {
  std::optional<SteadyClock::time_point> first_interrupt_time;
  for (int number = 0; sigwait(&signals, &number) == 0;) {
    const SignalMode mode = signal_mode;
    const bool is_ignored = sigismember(&initially_ignored, number) == 1;
    if (is_ignored && (number == SIGHUP || mode == SignalMode::default_action)) continue;
    if (mode == SignalMode::default_action) take_default_action(number);
    if (mode != SignalMode::defer) std::_Exit(exit_status::stopped_by(number));
    if (deferred_signal == 0) deferred_signal = number;
    // The other signals may repeat without meaning more, as SIGXCPU does every second.
    if (number != SIGINT && number != SIGTERM) continue;
    if (!first_interrupt_time) first_interrupt_time = SteadyClock::now();
    if (SteadyClock::now() - *first_interrupt_time > duplicate_interval) force_exit(number);
  }
}

}  // namespace

void start_signal_thread() {
  sigset_t signals;
  sigset_t initially_ignored;
  sigemptyset(&signals);
  sigemptyset(&initially_ignored);
  for (const int number : stop_signals) {
    sigaddset(&signals, number);
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) sigaddset(&initially_ignored, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  boost::thread([=] { receive_signals(signals, initially_ignored); }).detach();
}

void catch_stop_signals() { signal_mode = SignalMode::exit; }

void defer_stop_signals() { signal_mode = SignalMode::defer; }

int get_stop_signal() { return deferred_signal; }

}  // namespace halocline
