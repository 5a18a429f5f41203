#include "common/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace halocline {

SystemError file_error(const std::filesystem::path& path, std::string_view action, int error_number) {
  const bool full = error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG;
  return SystemError{
      fmt::format("{}: cannot {}: {}; {}", path.string(), action, std::generic_category().message(error_number),
                  full ? "free some space or choose another directory" : "check the path and permissions")};
}

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, DEFFILEMODE)) {
  if (descriptor_ < 0) throw file_error(path_, "open it", errno);
}

File::~File() { close(descriptor_); }

Index File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw file_error(path_, "find its size", errno);
  return status.st_size;
}

void File::read(Index offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw file_error(path_, "read it", errno);
    if (count == 0) throw InputError({path_.string()}, "the file ends early; leave it unchanged during a run");
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void File::write(Index offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw file_error(path_, "write it", errno);
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void File::truncate(Index size) const {
  if (ftruncate(descriptor_, size) != 0) throw file_error(path_, "resize it", errno);
}

void File::start_sync(Index offset, Index size) const {
  sync_file_range(descriptor_, offset, size, SYNC_FILE_RANGE_WRITE);
}

void File::sync() const {
  // EINVAL: this file system has no way to sync a directory.
  if (fsync(descriptor_) != 0 && errno != EINVAL) throw file_error(path_, "write it to disk", errno);
}

}  // namespace halocline
