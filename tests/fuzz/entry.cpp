// libFuzzer's entry point.
#include <cstdint>

#include "common/error.hpp"
#include "fuzz/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    halocline::fuzz({data, data + size});
  } catch (const halocline::InputError& expected_error) {
    halocline::expect(*expected_error.what() != '\0');
  }
  return 0;
}
