// The three ways a command fails. Messages read "FILE:LINE: what is wrong; what to do".
#pragma once

#include <stdexcept>
#include <string>

namespace halocline {

// A position in the user's input. Line 0 means the whole file; for an override, `file` is the command-line option.
struct Location {
  std::string file;
  int line = 0;

  [[nodiscard]] std::string prefix() const;
};

// A config, plugin, input file or option that cannot be used.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Location& where, const std::string& message);
};

// The solution became non-finite or unstable.
class DivergenceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A device or the file system failed.
class SystemError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace halocline
