// A dataset of an HDF5 file as an input array.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "common/error.hpp"
#include "problem/array_source.hpp"

namespace halocline {

// An empty `dataset` means the only one that holds numbers and is neither a coordinate nor under /state.
std::shared_ptr<const ArraySource> open_hdf5_array(const std::filesystem::path& path, const std::string& dataset,
                                                   const Location& named_at);

}  // namespace halocline
