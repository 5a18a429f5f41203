// A PNG image as an input array of its stored values, first row at the lowest y.
#pragma once

#include <memory>
#include <string>

#include "io/array_shape.hpp"
#include "problem/array_source.hpp"

namespace halocline {

constexpr Index max_image_pixels = Index{1} << 30;

// `read` reads any part of the `size` bytes of the image. `file` is the file name for error messages.
std::shared_ptr<const ArraySource> open_png(const ReadBytes& read, Index size, const std::string& file);

}  // namespace halocline
