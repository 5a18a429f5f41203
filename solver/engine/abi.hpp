// The definitions that the host shares with the kernels.
#pragma once

#include "../../kernels/common/abi.h"
#include "common/box.hpp"

namespace halocline {

static_assert(std::is_same_v<long, Index>, "abi.h needs a 64-bit long");

inline hc_Index to_abi(const Index3& index) { return {{index[0], index[1], index[2]}}; }
inline hc_Box to_abi(const Box& box) { return {to_abi(box.begin), to_abi(box.end)}; }

}  // namespace halocline
