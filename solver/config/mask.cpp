#include "config/mask.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/containers.hpp"
#include "config/value_tokenizer.hpp"
#include "problem/limits.hpp"

namespace halocline {
namespace {

[[noreturn]] void reject(const Entry& entry, std::string_view why) {
  throw InputError(entry.where, fmt::format("mask '{}' {}; write it like [[0,1,0],[1,1,1],[0,1,0]]", entry.key, why));
}

// Opens one level of lists after the other, from the slowest axis to x.
Mask parse_lists(const Entry& entry) {
  const auto is_list = [](const std::string& item) { return item.starts_with('[') && item.ends_with(']'); };
  std::vector<std::string> items{entry.text};
  std::vector<Index> shape;
  while (std::ranges::all_of(items, is_list)) {
    if (shape.size() == 3) reject(entry, "has more than three levels of lists");
    std::vector<std::string> inner;
    shape.push_back(std::ssize(split_list(items[0])));
    if (shape.back() > limits::mask_side)
      reject(entry, fmt::format("has a side above the limit of {}", limits::mask_side));
    for (const std::string& item : items) {
      const std::vector<std::string> parts = split_list(item);
      if (std::ssize(parts) != shape.back()) reject(entry, "has rows of different lengths");
      append_range(inner, parts);
    }
    items = std::move(inner);
  }
  if (shape.empty()) reject(entry, "is not a list");
  Mask mask{entry.key, {1, 1, 1}, {}};
  std::ranges::reverse_copy(shape, mask.size.begin());
  for (const std::string& item : items) {
    if (item != "0" && item != "1") reject(entry, fmt::format("has {} where 0 or 1 belongs", excerpt(item)));
    mask.entries.push_back(item == "1");
  }
  return mask;
}

}  // namespace

Mask read_mask(const Entry& entry, int dims, bool cut_to_fit) {
  Mask mask = parse_lists(entry);
  for (int axis = 2; axis >= dims; --axis) {
    if (mask.size[axis] > 1 && !cut_to_fit) {
      throw InputError(entry.where,
                       fmt::format("mask '{}' extends along {}, but the grid is {}D; use fewer levels of lists",
                                   entry.key, "xyz"[axis], dims));
    }
    const Index slice = std::ssize(mask.entries) / mask.size[axis];
    const auto centre = mask.entries.begin() + slice * (mask.size[axis] / 2);
    mask.entries = std::vector<bool>(centre, centre + slice);
    mask.size[axis] = 1;
  }
  if (!std::ranges::contains(mask.entries, true)) reject(entry, "has no 1");
  return mask;
}

}  // namespace halocline
