// A POSIX file descriptor. Every failure throws an exception that names the path.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>

#include "common/error.hpp"
#include "common/grid.hpp"

namespace halocline {

// "PATH: cannot ACTION: REASON; what to do", for an errno value.
SystemError file_error(const std::filesystem::path& path, std::string_view action, int error_number);

class File {
 public:
  // `flags` are those of open(2).
  File(std::filesystem::path path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] Index size() const;

  // Several threads may read and write at once.
  void read(Index offset, std::span<std::byte> bytes) const;
  void write(Index offset, std::span<const std::byte> bytes) const;
  void truncate(Index size) const;
  void start_sync(Index offset, Index size) const;  // starts write-back, to shorten a later sync()
  void sync() const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace halocline
