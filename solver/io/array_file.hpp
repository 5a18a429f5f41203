// Opens an input array (.npy, .h5, .csv, .txt or .png) with the reader for its file extension.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "common/error.hpp"
#include "problem/array_source.hpp"

namespace halocline {

// `dataset` is the text after the colon in PATH:DATASET or PATH:COLUMN, or empty. An unreadable `path` is reported at
// `named_at`.
std::shared_ptr<const ArraySource> open_array(const std::filesystem::path& path, const std::string& dataset,
                                              const Location& named_at);

}  // namespace halocline
