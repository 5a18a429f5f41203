// Makes the HDF5 library safe to use: one thread at a time, silent, and with identifiers that release themselves.
#pragma once

#include <hdf5.h>

#include <filesystem>
#include <mutex>
#include <utility>

#include "common/grid.hpp"

namespace halocline {

// The returned lock must be held during every HDF5 call.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_hdf5();

// Owns an HDF5 identifier of any kind. A call with an invalid identifier fails too, so one check covers a chain of
// calls.
class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(id) {}
  Hdf5Id(Hdf5Id&& other) noexcept : id_(other.release()) {}
  ~Hdf5Id();

  [[nodiscard]] hid_t operator*() const { return id_; }
  [[nodiscard]] bool valid() const { return id_ >= 0; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

hid_t hdf5_real_type(Precision precision);

// File access without the library's own locks, which many cluster file systems reject.
Hdf5Id hdf5_file_access();

// False for a virtual dataset and for one in external raw files. These could copy any file of the user's into the
// results, and a virtual one reads as its fill value where its source is missing.
bool is_stored_in_file(const Hdf5Id& dataset);

// For reading. External links are not followed. Throws InputError.
Hdf5Id open_hdf5_file(const std::filesystem::path& path);

}  // namespace halocline
