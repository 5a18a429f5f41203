// Atomic file replacement, which holds across a crash or a power failure.
#pragma once

#include "common/file.hpp"

namespace halocline {

constexpr std::string_view temporary_suffix = ".partial";

// Writes to a temporary file, which commit() renames to `path`. Without commit(), the destructor removes the temporary
// file and an existing file at `path` is unchanged.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  ~AtomicFile();

  [[nodiscard]] const File& temporary() const { return temporary_; }
  void append(std::string_view text);  // buffered
  void commit();

 private:
  void flush();

  std::filesystem::path path_;
  File temporary_;
  std::string buffer_;
  Index flushed_ = 0;
};

void write_file(const std::filesystem::path& path, std::string_view content);

// Atomically creates `to` as a hard link to `from`, or as a copy if the file system has no hard links.
void link_or_copy(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace halocline
