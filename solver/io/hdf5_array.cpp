#include "io/hdf5_array.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/error.hpp"
#include "common/text.hpp"
#include "io/array_shape.hpp"
#include "io/hdf5_library.hpp"

namespace halocline {
namespace {

constexpr std::size_t max_listed_names = 1000;
// Without a large cache, every partial read would decompress each HDF5 chunk that it touches again.
constexpr std::size_t chunk_cache_bytes = std::size_t{256} << 20;
constexpr std::size_t chunk_cache_slots = 10007;

Hdf5Id open_dataset(hid_t file, const std::string& name) {
  const Hdf5Id access(H5Pcreate(H5P_DATASET_ACCESS));
  H5Pset_chunk_cache(*access, chunk_cache_slots, chunk_cache_bytes, 1);
  return Hdf5Id(H5Dopen2(file, name.c_str(), *access));
}

Shape get_shape(const Hdf5Id& dataset) {
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  const int rank = H5Sget_simple_extent_dims(*Hdf5Id(H5Dget_space(*dataset)), lengths.data(), nullptr);
  return {lengths.begin(), lengths.begin() + std::max(rank, 0)};
}

bool is_numeric(const Hdf5Id& dataset) {
  const H5T_class_t kind = H5Tget_class(*Hdf5Id(H5Dget_type(*dataset)));
  return kind == H5T_FLOAT || kind == H5T_INTEGER || kind == H5T_ENUM;  // h5py stores bool as an enumeration
}

std::vector<std::string> list_arrays(hid_t file) {
  std::vector<std::string> names;
  const auto add = [](hid_t root, const char* name, const H5L_info_t* link, void* list) -> herr_t {
    auto& found = *static_cast<std::vector<std::string>*>(list);
    if (link->type != H5L_TYPE_HARD) return 0;
    const Hdf5Id dataset = open_dataset(root, name);
    // Even the shape of a virtual dataset may be read from other files.
    if (dataset.valid() && is_numeric(dataset) && (!is_stored_in_file(dataset) || !get_shape(dataset).empty())) {
      found.emplace_back(name);
    }
    return found.size() < max_listed_names ? 0 : 1;
  };
  H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, add, &names);
  return names;
}

bool has_external_link(hid_t file) {
  const auto is_external = [](hid_t /*root*/, const char* /*name*/, const H5L_info_t* link, void* /*data*/) -> herr_t {
    return link->type == H5L_TYPE_EXTERNAL ? 1 : 0;
  };
  return H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, is_external, nullptr) > 0;
}

std::string describe_external_links(hid_t file) {
  return has_external_link(file) ? " (external links to other files are not followed)" : "";
}

std::string find_only_array(hid_t file, const std::filesystem::path& path, const Location& named_at) {
  std::vector<std::string> names = list_arrays(file);
  if (names.empty()) {
    throw InputError({path.string()}, fmt::format("the file holds no array of numbers{}; name another file",
                                                  describe_external_links(file)));
  }
  std::vector<std::string> fields = names;
  std::erase_if(fields, [&](const std::string& name) {
    const bool is_scale = H5Aexists_by_name(file, name.c_str(), "REFERENCE_LIST", H5P_DEFAULT) > 0;
    const Hdf5Id dataset = open_dataset(file, name);
    const bool is_axis =
        (name == "x" || name == "y" || name == "z") && (!is_stored_in_file(dataset) || get_shape(dataset).size() == 1);
    return is_scale || is_axis || name.starts_with("state/");
  });
  if (!fields.empty()) names = fields;
  if (names.size() == 1) return names.front();
  throw InputError(named_at, fmt::format("'{0}' holds several datasets ({1}); name one, as in file({0}:{2})",
                                         path.string(), fmt::join(names, ", "), names.front()));
}

class Hdf5Array : public ArraySource {
 public:
  Hdf5Array(Hdf5Id dataset, std::string name)
      : dataset_(std::move(dataset)), name_(std::move(name)), shape_(get_shape(dataset_)) {
    if (!is_numeric(dataset_)) {
      throw InputError({name_}, "the dataset holds complex numbers, text or records; save real numbers or integers");
    }
    check_shape(shape_, name_);
  }

  [[nodiscard]] Shape shape() const override { return shape_; }

  void read(Index first, std::span<std::byte> values, Precision precision, int /*channel*/) const override {
    std::byte* next = values.data();
    for (const Hyperslab& box :
         split_into_hyperslabs(get_covered_range(shape_, first, values.size(), precision), shape_)) {
      read_box(box, precision, next);
      next += value_count(box.count) * bytes_per_real(precision);
    }
    require_finite(values, precision, first, shape_, name_);
  }

 private:
  void read_box(const Hyperslab& box, Precision precision, std::byte* values) const {
    const std::vector<hsize_t> start(box.start.begin(), box.start.end());
    const std::vector<hsize_t> count(box.count.begin(), box.count.end());
    const auto lock = lock_hdf5();
    const Hdf5Id in_file(H5Dget_space(*dataset_));
    const Hdf5Id in_memory(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
    if (H5Sselect_hyperslab(*in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr) < 0 ||
        H5Dread(*dataset_, hdf5_real_type(precision), *in_memory, *in_file, H5P_DEFAULT, values) < 0) {
      throw InputError({name_},
                       "the dataset is damaged or its compression is unknown; save it again, plain or with gzip");
    }
  }

  Hdf5Id dataset_;  // keeps its file open
  std::string name_;
  Shape shape_;
};

}  // namespace

std::shared_ptr<const ArraySource> open_hdf5_array(const std::filesystem::path& path, const std::string& dataset,
                                                   const Location& named_at) {
  const auto lock = lock_hdf5();
  const Hdf5Id file = open_hdf5_file(path);
  const std::string name = dataset.empty() ? find_only_array(*file, path, named_at) : dataset;
  Hdf5Id opened = open_dataset(*file, name);
  if (!opened.valid()) {
    throw InputError(named_at, fmt::format("'{}' has no dataset '{}'{}; {}", path.string(), name,
                                           describe_external_links(*file), suggest(name, list_arrays(*file))));
  }
  if (!is_stored_in_file(opened)) {
    throw InputError({path.string() + ":" + name},
                     "the dataset is virtual, or keeps its values in other, raw files; store them in the HDF5 file");
  }
  return std::make_shared<Hdf5Array>(std::move(opened), path.string() + ":" + name);
}

}  // namespace halocline
