#include "io/digest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "common/text_digest.hpp"

namespace halocline {
namespace {

// An array's digest derives from the sum of the hashes of its blocks, each seeded with the block's index.
constexpr Index block_bytes = Index{16} << 10;
constexpr Index values_per_read = Index{1} << 18;

std::uint64_t hash_block(std::span<const std::byte> bytes, Index block_index) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), block_index);
}

}  // namespace

ArrayDigest::ArrayDigest(Shape shape, Precision precision)
    : shape_(std::move(shape)),
      value_bytes_(static_cast<Index>(bytes_per_real(precision))),
      total_bytes_(value_count(shape_) * value_bytes_) {}

void ArrayDigest::add_chunk(Index first_value, std::span<const std::byte> values) {
  const std::lock_guard lock(mutex_);
  for (Index offset = first_value * value_bytes_; !values.empty();) {
    const Index block_index = offset / block_bytes;
    const Index offset_in_block = offset % block_bytes;
    const Index block_size = std::min(block_bytes, total_bytes_ - block_index * block_bytes);
    const auto part = values.first(std::min<Index>(std::ssize(values), block_size - offset_in_block));
    if (std::ssize(part) == block_size) {
      block_hash_sum_ += hash_block(part, block_index);
    } else {
      PartialBlock& block = partial_blocks_[block_index];
      block.bytes.resize(block_size);
      std::ranges::copy(part, block.bytes.begin() + offset_in_block);
      block.filled_bytes += std::ssize(part);
      if (block.filled_bytes == block_size) {
        block_hash_sum_ += hash_block(block.bytes, block_index);
        partial_blocks_.erase(block_index);
      }
    }
    offset += std::ssize(part);
    values = values.subspan(part.size());
  }
}

std::string ArrayDigest::get_digest() const {
  const std::lock_guard lock(mutex_);
  return digest_text(fmt::format("{} {}", fmt::join(shape_, " "), block_hash_sum_));
}

std::string digest_array(const ArraySource& array, Precision precision, int channel) {
  ArrayDigest digest(array.shape(), precision);
  const Index total_count = value_count(array.shape());
  std::vector<std::byte> values;
  for (Index first = 0; first < total_count; first += values_per_read) {
    values.resize(std::min(values_per_read, total_count - first) * bytes_per_real(precision));
    array.read(first, values, precision, channel);
    digest.add_chunk(first, values);
  }
  return digest.get_digest();
}

}  // namespace halocline
