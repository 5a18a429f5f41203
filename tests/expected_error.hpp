// Checks that invalid input throws an InputError with the expected message.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>

#include "common/error.hpp"

namespace halocline {

struct ExpectedError {
  std::string input;
  std::string message;  // an expected substring
};

template <typename Read>
void check_rejected(std::string_view part, const Read& read) {
  std::string message = "(accepted)";
  try {
    read();
  } catch (const InputError& error) {
    message = error.what();
  }
  CHECK_MESSAGE(message.contains(part), "expected: ", std::string(part), "\n          got: ", message);
}

template <typename Read>
void check_rejections(std::initializer_list<ExpectedError> cases, const Read& read) {
  for (const ExpectedError& expected_error : cases) {
    INFO(expected_error.input.substr(0, 200));
    check_rejected(expected_error.message, [&] { read(expected_error.input); });
  }
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace halocline
