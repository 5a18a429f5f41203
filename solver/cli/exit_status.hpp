// How failures reach the user: one message and one exit status.
#pragma once

#include <exception>
#include <string>

namespace halocline {

namespace exit_status {
constexpr int done = 0;
constexpr int bad_input = 2;
constexpr int diverged = 3;
constexpr int system_failure = 4;
constexpr int stopped_by(int signal) { return 128 + signal; }
}  // namespace exit_status

struct Failure {
  int status = exit_status::system_failure;
  std::string message;
};

Failure describe_failure(const std::exception_ptr& thrown);

}  // namespace halocline
