// Converts values to bytes and back, between processes of one executable. A value is trivially copyable, a vector of
// values, or a struct whose static `tie_members(self)` returns a std::tie of values.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

namespace halocline {

using Bytes = std::vector<std::byte>;

template <typename Value>
void serialize(const Value& value, Bytes& output) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    output.resize(output.size() + sizeof value);
    std::ranges::copy(std::as_bytes(std::span(&value, 1)), output.end() - sizeof value);
  } else if constexpr (std::ranges::range<Value>) {
    serialize(value.size(), output);
    for (const auto& element : value) serialize(element, output);
  } else {
    std::apply([&](const auto&... members) { (serialize(members, output), ...); }, Value::tie_members(value));
  }
}

// Removes the bytes that it reads from the front of `input`.
template <typename Value>
void deserialize(std::span<const std::byte>& input, Value& value) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    std::ranges::copy(input.first(sizeof value), std::as_writable_bytes(std::span(&value, 1)).begin());
    input = input.subspan(sizeof value);
  } else if constexpr (std::ranges::range<Value>) {
    std::size_t size = 0;
    deserialize(input, size);
    value.resize(size);
    for (auto& element : value) deserialize(input, element);
  } else {
    std::apply([&](auto&... members) { (deserialize(input, members), ...); }, Value::tie_members(value));
  }
}

}  // namespace halocline
