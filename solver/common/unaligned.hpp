// Typed access to byte buffers of any alignment.
#pragma once

#include <cstddef>
#include <cstring>

namespace halocline {

// Returns element `index` of the array of Item at `items`. The memcpy compiles to a single load.
template <typename Item>
Item load_item(const std::byte* items, std::size_t index) {
  Item item;
  std::memcpy(&item, items + index * sizeof item, sizeof item);
  return item;
}

}  // namespace halocline
