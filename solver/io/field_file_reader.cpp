// Reads back what FieldFileWriter wrote, for a resume and for the files derived from final.h5.
#include <fmt/core.h>

#include "common/error.hpp"
#include "common/text_digest.hpp"
#include "io/array_shape.hpp"
#include "io/field_file.hpp"
#include "io/hdf5_array.hpp"
#include "io/hdf5_library.hpp"

namespace halocline {
namespace {

InputError lacks(const std::filesystem::path& path, const std::string& name) {
  return {{path.string()}, fmt::format("the file has no readable '{}'; use a file that the solver wrote", name)};
}

bool is_single(const Hdf5Id& space) { return H5Sget_simple_extent_npoints(*space) == 1; }

template <typename Number>
std::optional<Number> read_attribute(const Hdf5Id& file, const char* owner, const std::string& name) {
  const Hdf5Id attribute(H5Aopen_by_name(*file, owner, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  const hid_t type = std::is_integral_v<Number> ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
  Number value{};
  if (!is_single(Hdf5Id(H5Aget_space(*attribute))) || H5Aread(*attribute, type, &value) < 0) return std::nullopt;
  return value;
}

template <typename Number>
Number require_attribute(const Hdf5Id& file, const char* owner, const std::string& name,
                         const std::filesystem::path& path) {
  if (const auto value = read_attribute<Number>(file, owner, name)) return *value;
  throw lacks(path, name);
}

std::map<std::string, double> read_state_numbers(const Hdf5Id& file, const std::filesystem::path& path) {
  std::vector<std::string> names;
  const auto add_name = [](hid_t /*owner*/, const char* name, const H5A_info_t* /*info*/, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  if (H5Aiterate_by_name(*file, "state", H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add_name, &names, H5P_DEFAULT) < 0) {
    throw lacks(path, "state");
  }
  std::map<std::string, double> numbers;
  for (const std::string& name : names) numbers[name] = require_attribute<double>(file, "state", name, path);
  return numbers;
}

// `digests_by_offset` holds the arrays that have been read, so that one with two names is read once.
std::string digest_object(const FieldFileReader& reader, const std::string& name,
                          std::map<haddr_t, std::string>& digests_by_offset) {
  auto lock = lock_hdf5();
  const Hdf5Id file = open_hdf5_file(reader.path());
  if (name == manifest_attributes_key) {
    return digest_attributes(reader.step(), reader.time(), reader.channels(), read_state_numbers(file, reader.path()));
  }
  const Hdf5Id dataset(H5Dopen2(*file, name.c_str(), H5P_DEFAULT));
  const Hdf5Id type(H5Dget_type(*dataset));
  if (H5Tget_class(*type) == H5T_STRING) return digest_text(reader.text(name.substr(name.find('/') + 1)));
  const haddr_t offset = H5Dget_offset(*dataset);
  if (offset != HADDR_UNDEF && digests_by_offset.contains(offset)) return digests_by_offset.at(offset);
  const Precision precision = H5Tget_size(*type) == sizeof(float) ? Precision::single : Precision::double_;
  lock.unlock();
  return digests_by_offset[offset] = digest_array(*open_hdf5_array(reader.path(), name, {}), precision);
}

// An array whose first axis counts channels.
class ChannelArray : public ArraySource {
 public:
  explicit ChannelArray(std::shared_ptr<const ArraySource> whole) : whole_(std::move(whole)) {}

  [[nodiscard]] Shape shape() const override {
    const Shape whole = whole_->shape();
    return {whole.begin() + 1, whole.end()};
  }

  void read(Index first, std::span<std::byte> values, Precision precision, int channel) const override {
    whole_->read(channel * value_count(shape()) + first, values, precision, 0);
  }

 private:
  std::shared_ptr<const ArraySource> whole_;
};

}  // namespace

FieldFileReader::FieldFileReader(std::filesystem::path path) : path_(std::move(path)) {
  const auto lock = lock_hdf5();
  const Hdf5Id file = open_hdf5_file(path_);
  const auto version = require_attribute<Index>(file, "/", "format_version", path_);
  if (version != field_format_version) {
    throw InputError(
        {path_.string()},
        fmt::format("the file has format_version {} and this solver reads {}; use the solver that wrote it", version,
                    field_format_version));
  }
  step_ = require_attribute<Index>(file, "/", "step", path_);
  time_ = require_attribute<double>(file, "/", "time", path_);
  channels_ = static_cast<int>(read_attribute<Index>(file, "/", "channels").value_or(1));
}

bool FieldFileReader::has(const std::string& name) const {
  const auto lock = lock_hdf5();
  return H5Lexists(*open_hdf5_file(path_), name.c_str(), H5P_DEFAULT) > 0;
}

double FieldFileReader::number(const std::string& name) const {
  const auto lock = lock_hdf5();
  return require_attribute<double>(open_hdf5_file(path_), "state", name, path_);
}

std::optional<double> FieldFileReader::find_number(const std::string& name) const {
  const auto lock = lock_hdf5();
  return read_attribute<double>(open_hdf5_file(path_), "state", name);
}

std::string FieldFileReader::text(const std::string& name) const {
  const auto lock = lock_hdf5();
  const Hdf5Id file = open_hdf5_file(path_);
  const Hdf5Id dataset(H5Dopen2(*file, ("state/" + name).c_str(), H5P_DEFAULT));
  const Hdf5Id type(H5Dget_type(*dataset));
  if (!is_stored_in_file(dataset) || H5Tget_class(*type) != H5T_STRING || H5Tis_variable_str(*type) != 0 ||
      !is_single(Hdf5Id(H5Dget_space(*dataset))) || H5Tget_size(*type) > std::filesystem::file_size(path_)) {
    throw lacks(path_, name);
  }
  std::string text(H5Tget_size(*type), '\0');
  if (H5Dread(*dataset, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.data()) < 0) throw lacks(path_, name);
  if (text.ends_with('\0')) text.pop_back();
  return text;
}

bool FieldFileReader::has_state() const {
  const auto lock = lock_hdf5();
  H5G_info_t group{};
  return H5Gget_info_by_name(*open_hdf5_file(path_), "state", &group, H5P_DEFAULT) < 0 || group.nlinks > 0 ||
         find_number(manifest_version_name);
}

std::optional<std::string> FieldFileReader::find_altered_object() const {
  std::string object = fmt::format("state/{}", manifest_name);
  if (!has(object) && !find_number(manifest_version_name)) return std::nullopt;
  try {
    const std::optional<Manifest> manifest = parse_manifest(text(manifest_name));
    if (!manifest) return object;
    std::map<haddr_t, std::string> digests_by_offset;
    for (const auto& [name, digest] : *manifest) {
      object = name;
      if (digest_object(*this, name, digests_by_offset) != digest) return object;
    }
  } catch (const InputError&) {
    return object;  // it is missing, unreadable or not finite
  }
  return std::nullopt;
}

std::shared_ptr<const ArraySource> FieldFileReader::array(const std::string& name) const {
  if (!has(name)) throw lacks(path_, name);
  auto whole = open_hdf5_array(path_, name, {});
  return channels_ > 1 ? std::make_shared<ChannelArray>(std::move(whole)) : whole;
}

}  // namespace halocline
