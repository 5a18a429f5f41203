#include "io/directory_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "common/error.hpp"

namespace halocline {
namespace {

constexpr int lock_file_flags = O_RDWR | O_CREAT | O_NOFOLLOW;

ino_t get_inode(const File& file) {
  struct stat status{};
  if (fstat(file.descriptor(), &status) != 0) throw file_error(file.path(), "read its status", errno);
  return status.st_ino;
}

}  // namespace

DirectoryLock::DirectoryLock(const std::filesystem::path& directory) {
  const std::filesystem::path path = directory / lock_file_name;
  // The previous holder may unlink the file between open and fcntl. Opening it again, unlike stat, makes an NFS client
  // revalidate the name.
  do {
    owns_lock_file_ = owns_lock_file_ || !std::filesystem::exists(path);
    file_.emplace(path, lock_file_flags);
    struct flock whole_file{};
    whole_file.l_type = F_WRLCK;
    whole_file.l_whence = SEEK_SET;
    if (fcntl(file_->descriptor(), F_OFD_SETLK, &whole_file) == 0) continue;
    const int error = errno;
    if (error == EAGAIN || error == EACCES) {
      throw InputError({directory.string()},
                       "another run is writing to this directory; wait for it, or choose another --out");
    }
    if (owns_lock_file_) unlink(path.c_str());
    throw SystemError(fmt::format(
        "{}: cannot lock the output directory: {}; enable locks on its file system, or choose another --out",
        directory.string(), std::generic_category().message(error)));
  } while (get_inode(*file_) != get_inode(File(path, lock_file_flags)));
}

// The file is unlinked while it is still locked, so no other process can hold a lock on it under this name.
DirectoryLock::~DirectoryLock() {
  if (owns_lock_file_) unlink(file_->path().c_str());
}

}  // namespace halocline
