// 64-bit xxHash digests that detect changed or corrupt data. Checkpoints store them, so their definition is fixed.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "io/array_shape.hpp"
#include "problem/array_source.hpp"

namespace halocline {

// The digest of an array's shape and values. It does not depend on the order or the sizes of the chunks.
class ArrayDigest {
 public:
  ArrayDigest(Shape shape, Precision precision);

  // Each value must be added exactly once. Several threads may call this concurrently.
  void add_chunk(Index first_value, std::span<const std::byte> values);
  [[nodiscard]] std::string get_digest() const;

 private:
  struct PartialBlock {
    std::vector<std::byte> bytes;
    Index filled_bytes = 0;
  };

  Shape shape_;
  Index value_bytes_;
  Index total_bytes_;
  mutable std::mutex mutex_;
  std::map<Index, PartialBlock> partial_blocks_;  // by block index
  std::uint64_t block_hash_sum_ = 0;
};

// Reads one channel of `array` in chunks of bounded size, as reals of `precision`.
std::string digest_array(const ArraySource& array, Precision precision, int channel = 0);

}  // namespace halocline
