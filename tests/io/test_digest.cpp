// The digests that checkpoints store.
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "common/text_digest.hpp"
#include "io/digest.hpp"
#include "io/manifest.hpp"

namespace halocline {
namespace {

std::string digest_in_chunks(const std::vector<double>& values, Index max_chunk_size) {
  std::mt19937 generator(max_chunk_size);
  std::vector<Range> chunks;
  for (Index first = 0; first < std::ssize(values); first = chunks.back().end) {
    const Index size = std::uniform_int_distribution<Index>(1, max_chunk_size)(generator);
    chunks.push_back({first, std::min(first + size, std::ssize(values))});
  }
  std::ranges::shuffle(chunks, generator);
  ArrayDigest digest({std::ssize(values)}, Precision::double_);
  for (const Range& chunk : chunks) {
    digest.add_chunk(chunk.begin, std::as_bytes(std::span(values).subspan(chunk.begin, chunk.size())));
  }
  return digest.get_digest();
}

TEST_CASE("an array digest depends on the values and their indices, not on the chunking") {
  std::vector<double> values(10'001);
  std::iota(values.begin(), values.end(), 0);
  const std::string expected = digest_in_chunks(values, 1'000'000);
  CHECK(expected == "58fd4f5e5fecbfcf");  // stored checkpoints depend on this value
  for (const Index max_chunk_size : {1, 7, 2048, 5000}) CHECK(digest_in_chunks(values, max_chunk_size) == expected);

  std::vector<double> swapped_blocks = values;
  std::swap_ranges(swapped_blocks.begin(), swapped_blocks.begin() + 2048, swapped_blocks.begin() + 2048);
  CHECK(digest_in_chunks(swapped_blocks, 5000) != expected);
  values.back() = 0;
  CHECK(digest_in_chunks(values, 5000) != expected);
}

TEST_CASE("a manifest detects the loss of a line") {
  const Manifest manifest{{"u", digest_text("a")}, {"state/v", digest_text("b")}};
  const std::string text = format_manifest(manifest);
  CHECK(parse_manifest(text) == manifest);
  CHECK(!parse_manifest(text.substr(text.find('\n') + 1)));
  CHECK(!parse_manifest(""));
}

}  // namespace
}  // namespace halocline
