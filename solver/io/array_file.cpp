#include "io/array_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "common/characters.hpp"
#include "common/error.hpp"
#include "common/file.hpp"
#include "common/text.hpp"
#include "io/csv.hpp"
#include "io/hdf5_array.hpp"
#include "io/npy.hpp"
#include "io/png_array.hpp"

namespace halocline {

std::shared_ptr<const ArraySource> open_array(const std::filesystem::path& path, const std::string& dataset,
                                              const Location& named_at) {
  const std::string name = path.string();
  const auto reject = [&](const std::string& why) {
    return InputError(named_at, fmt::format("cannot read '{}': {}", name, why));
  };
  if (access(path.c_str(), R_OK) != 0) throw reject(std::generic_category().message(errno) + "; check the path");
  if (!std::filesystem::is_regular_file(path)) throw reject("it is not a regular file; check the path");

  const std::string extension = lower_case(path.extension().string());
  if (extension == ".h5" || extension == ".hdf5") return open_hdf5_array(path, dataset, named_at);
  if (extension == ".csv" || extension == ".txt" || extension == ".tsv") {
    return table_as_array(parse_table(read_text_file(path, max_table_bytes, named_at), name), dataset, name);
  }
  if (extension != ".npy" && extension != ".png") {
    throw reject("its format is unknown; use a .npy, .h5, .csv, .txt or .png file");
  }
  if (!dataset.empty()) throw reject(fmt::format("it holds a single array; remove ':{}'", dataset));
  const auto file = std::make_shared<const File>(path, O_RDONLY);
  const ReadBytes read = [file](Index offset, std::span<std::byte> bytes) { file->read(offset, bytes); };
  return extension == ".npy" ? open_npy(read, file->size(), name) : open_png(read, file->size(), name);
}

}  // namespace halocline
