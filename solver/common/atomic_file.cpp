#include "common/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

namespace halocline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = std::size_t{1} << 20;

// A stale temporary file is unlinked, not truncated, because it may be a hard link to a valid result.
fs::path prepare_temporary_path(fs::path path) {
  path += temporary_suffix;
  unlink(path.c_str());
  return path;
}

void rename_and_sync(const fs::path& temporary, const fs::path& path) {
  const int error = std::rename(temporary.c_str(), path.c_str()) == 0 ? 0 : errno;
  unlink(temporary.c_str());  // rename() keeps it if both names link to the same file
  if (error != 0) throw file_error(path, "create it", error);
  File(path.has_parent_path() ? path.parent_path() : ".", O_RDONLY | O_DIRECTORY).sync();
}

}  // namespace

AtomicFile::AtomicFile(fs::path path)
    : path_(std::move(path)), temporary_(prepare_temporary_path(path_), O_WRONLY | O_CREAT | O_EXCL) {}

AtomicFile::~AtomicFile() {
  if (!path_.empty()) unlink(temporary_.path().c_str());
}

void AtomicFile::append(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= buffer_bytes) flush();
}

void AtomicFile::flush() {
  temporary_.write(flushed_, std::as_bytes(std::span(buffer_)));
  flushed_ += std::ssize(buffer_);
  buffer_.clear();
}

void AtomicFile::commit() {
  flush();
  temporary_.sync();
  rename_and_sync(temporary_.path(), std::exchange(path_, {}));
}

void write_file(const fs::path& path, std::string_view content) {
  AtomicFile file(path);
  file.append(content);
  file.commit();
}

void link_or_copy(const fs::path& from, const fs::path& to) {
  const fs::path temporary = prepare_temporary_path(to);
  if (link(from.c_str(), temporary.c_str()) == 0) {
    rename_and_sync(temporary, to);
    return;
  }
  AtomicFile copy(to);
  std::error_code error;
  fs::copy_file(from, temporary, fs::copy_options::overwrite_existing, error);
  if (error) throw file_error(to, "create it", error.value());
  copy.commit();
}

}  // namespace halocline
