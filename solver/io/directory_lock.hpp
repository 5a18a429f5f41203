// An exclusive lock on a directory that also holds between the hosts of a network file system.
#pragma once

#include <optional>

#include "common/file.hpp"

namespace halocline {

constexpr std::string_view lock_file_name = ".halocline.lock";

// NFS keeps a lock on a directory local to the client, but sends a byte-range lock on a regular file to the server.
// The lock belongs to the open file description, so it also excludes other threads, and ends with the process.
class DirectoryLock {
 public:
  // Throws InputError if the directory is already locked, and SystemError for any other failure.
  explicit DirectoryLock(const std::filesystem::path& directory);
  ~DirectoryLock();

  // The destructor removes a lock file that this object created. After this call it also removes one that a killed
  // process left.
  void adopt_lock_file() { owns_lock_file_ = true; }

 private:
  std::optional<File> file_;
  bool owns_lock_file_ = false;
};

}  // namespace halocline
