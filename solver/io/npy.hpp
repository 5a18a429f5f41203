// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <memory>
#include <string>

#include "io/array_shape.hpp"
#include "problem/array_source.hpp"

namespace halocline {

// `read` reads any part of the `size` bytes of the array. `file` is the file name for error messages.
std::shared_ptr<const ArraySource> open_npy(const ReadBytes& read, Index size, const std::string& file);

}  // namespace halocline
