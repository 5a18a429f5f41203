// SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2 and SIGXCPU, turned into a request to write a checkpoint and stop.
#pragma once

namespace halocline {

// Call this before any other thread exists. The signals keep their default actions until `catch_stop_signals`.
void start_signal_thread();

// Before `defer_stop_signals` there is no state to save, and signal N ends the process at once with status 128 + N.
// After it, only a second SIGINT or SIGTERM ends the process.
void catch_stop_signals();
void defer_stop_signals();

// The first signal that has been deferred, or 0.
int get_stop_signal();

}  // namespace halocline
