#include <doctest/doctest.h>

#include <array>
#include <set>
#include <vector>

#include "common/containers.hpp"

namespace halocline::test {
namespace {

TEST_CASE("append_range adds the elements at the end, in order") {
  std::vector<int> values{3};
  append_range(values, std::array{2, 1});
  append_range(values, std::vector<int>{});
  CHECK(values == std::vector{3, 2, 1});
}

TEST_CASE("insert_range adds the elements that a set lacks") {
  std::set<int> values{1, 2};
  insert_range(values, std::vector{2, 3});
  CHECK(values == std::set{1, 2, 3});
}

}  // namespace
}  // namespace halocline::test
