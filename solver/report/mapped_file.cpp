#include "report/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>

#include "common/file.hpp"

namespace halocline {

MappedFile::MappedFile(const std::filesystem::path& path) {
  const File file(path, O_RDONLY);
  const auto size = static_cast<std::size_t>(file.size());
  if (size == 0) return;
  const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (start == MAP_FAILED) throw file_error(path, "read it", errno);
  bytes_ = {static_cast<const char*>(start), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

void MappedFile::release_pages() const { madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED); }

}  // namespace halocline
