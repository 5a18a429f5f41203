// HDF5 creates the file's layout and is then closed. The values are written directly at their file offsets, which
// avoids the library's global lock and buffers.
#include <fmt/core.h>
#include <hdf5_hl.h>

#include <algorithm>
#include <cerrno>

#include "common/text_digest.hpp"
#include "io/array_shape.hpp"
#include "io/field_file.hpp"
#include "io/hdf5_library.hpp"

namespace halocline {
namespace {

constexpr std::array axis_names{"x", "y", "z"};
constexpr Index coordinates_per_chunk = 65536;
constexpr std::size_t early_sync_bytes = std::size_t{1} << 20;
constexpr hsize_t page_bytes = 4096;

class Hdf5LayoutWriter {
 public:
  explicit Hdf5LayoutWriter(const std::filesystem::path& path) : path_(path), file_(create(path)) {}

  void add_attribute(const char* owner, const std::string& name, hid_t type, const void* value) const {
    const Hdf5Id attribute(H5Acreate_by_name(*file_, owner, name.c_str(), type, *Hdf5Id(H5Screate(H5S_SCALAR)),
                                             H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    check(H5Awrite(*attribute, type, value));
  }

  void add_integer(const std::string& name, Index value) const { add_attribute("/", name, H5T_NATIVE_INT64, &value); }

  void add_axes(const FieldLayout& layout) {
    if (layout.channels > 1) {
      const Hdf5Id& scale = scales_.emplace_back(reserve("channel", H5T_NATIVE_INT, {layout.channels}));
      check(H5DSset_scale(*scale, "channel"));
    }
    for (int axis = layout.grid.dims; axis-- > 0;) {
      const char* const name = axis_names.at(axis);
      check(H5DSset_scale(*scales_.emplace_back(reserve(name, H5T_NATIVE_DOUBLE, {layout.grid.cells[axis]})), name));
    }
  }

  void add_array(const std::string& name, const FieldLayout& layout) {
    const Hdf5Id dataset = reserve(name, hdf5_real_type(layout.precision), layout.shape());
    for (unsigned axis = 0; axis < scales_.size(); ++axis) check(H5DSattach_scale(*dataset, *scales_[axis], axis));
  }

  void add_state_group() const { check(*Hdf5Id(H5Gcreate2(*file_, "state", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))); }

  void add_link(const std::string& name, const std::string& target) const {
    check(H5Lcreate_hard(*file_, target.c_str(), *file_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  }

  void add_text(const std::string& name, const std::string& text) {
    const Hdf5Id type(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(*type, text.size() + 1));
    check(H5Tset_cset(*type, H5T_CSET_UTF8));
    const Hdf5Id dataset(H5Dcreate2(*file_, name.c_str(), *type, *Hdf5Id(H5Screate(H5S_SCALAR)), H5P_DEFAULT,
                                    *create_dataset_properties(), H5P_DEFAULT));
    check(H5Dwrite(*dataset, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.c_str()));
    check(H5Dflush(*dataset));
    check(offsets_[name] = static_cast<Index>(H5Dget_offset(*dataset)));
  }

  // Returns the file offset of each dataset's values.
  std::map<std::string, Index> close() {
    scales_.clear();
    check(H5Fclose(file_.release()));
    return std::move(offsets_);
  }

 private:
  void check(hid_t status) const {
    if (status < 0) throw file_error(path_, "write it", errno == 0 ? EIO : errno);
  }

  static Hdf5Id create(const std::filesystem::path& path) {
    const Hdf5Id access = hdf5_file_access();
    H5Pset_alignment(*access, 16 * page_bytes, page_bytes);
    errno = 0;
    Hdf5Id file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, *access));
    if (!file.valid()) throw file_error(path, "write it", errno == 0 ? EIO : errno);
    return file;
  }

  // Disables time stamps, so that equal results give byte-identical files.
  static Hdf5Id create_dataset_properties() {
    Hdf5Id properties(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_obj_track_times(*properties, false);
    return properties;
  }

  Hdf5Id reserve(const std::string& name, hid_t type, const Shape& shape) {
    const std::vector<hsize_t> lengths(shape.begin(), shape.end());
    const Hdf5Id space(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr));
    const Hdf5Id properties = create_dataset_properties();
    check(H5Pset_alloc_time(*properties, H5D_ALLOC_TIME_EARLY));
    check(H5Pset_fill_time(*properties, H5D_FILL_TIME_NEVER));
    Hdf5Id dataset(H5Dcreate2(*file_, name.c_str(), type, *space, H5P_DEFAULT, *properties, H5P_DEFAULT));
    check(offsets_[name] = static_cast<Index>(H5Dget_offset(*dataset)));
    return dataset;
  }

  std::filesystem::path path_;
  Hdf5Id file_;
  std::vector<Hdf5Id> scales_;  // slowest axis first
  std::map<std::string, Index> offsets_;
};

std::string get_manifest_path() { return fmt::format("state/{}", manifest_name); }

// The entries of arrays are placeholders of the final length.
Manifest create_manifest(const FieldLayout& layout, Index step, double time, const SavedState& state) {
  if (state.texts.empty()) return {};
  std::map<std::string, double> numbers = state.numbers;
  numbers[manifest_version_name] = manifest_version;
  Manifest manifest{{manifest_attributes_key, digest_attributes(step, time, layout.channels, numbers)}};
  for (const auto& [name, text] : state.texts) manifest["state/" + name] = digest_text(text);
  const std::string placeholder = digest_text("");
  for (int axis = 0; axis < layout.grid.dims; ++axis) manifest[axis_names.at(axis)] = placeholder;
  for (const std::string& name : layout.fields) manifest[name] = placeholder;
  for (const std::string& name : state.arrays) manifest["state/" + name] = placeholder;
  for (const auto& [name, field] : state.links) manifest["state/" + name] = placeholder;
  return manifest;
}

std::map<std::string, Index> lay_out(const std::filesystem::path& path, const FieldLayout& layout, Index step,
                                     double time, const SavedState& state, const Manifest& manifest) {
  const auto lock = lock_hdf5();
  Hdf5LayoutWriter file(path);
  file.add_attribute("/", "time", H5T_NATIVE_DOUBLE, &time);
  file.add_integer("step", step);
  file.add_integer("format_version", field_format_version);
  if (layout.channels > 1) file.add_integer("channels", layout.channels);
  file.add_axes(layout);
  file.add_state_group();
  for (const std::string& name : layout.fields) file.add_array(name, layout);
  for (const std::string& name : state.arrays) file.add_array("state/" + name, layout);
  for (const auto& [name, field] : state.links) file.add_link("state/" + name, field);
  for (const auto& [name, value] : state.numbers) file.add_attribute("state", name, H5T_NATIVE_DOUBLE, &value);
  for (const auto& [name, text] : state.texts) file.add_text("state/" + name, text);
  if (!manifest.empty()) {
    file.add_attribute("state", manifest_version_name, H5T_NATIVE_DOUBLE, &manifest_version);
    file.add_text(get_manifest_path(), format_manifest(manifest));
  }
  return file.close();
}

template <typename ValueAt>
void write_axis(const File& file, Index offset, Index length, ArrayDigest* digest, ValueAt value_at) {
  std::vector<decltype(value_at(0))> chunk;
  for (Index first = 0; first < length; first += coordinates_per_chunk) {
    chunk.resize(std::min(coordinates_per_chunk, length - first));
    for (Index i = 0; i < std::ssize(chunk); ++i) chunk[i] = value_at(first + i);
    file.write(offset + first * Index{sizeof chunk[0]}, std::as_bytes(std::span(chunk)));
    if (digest != nullptr) digest->add_chunk(first, std::as_bytes(std::span(chunk)));
  }
}

}  // namespace

std::vector<Index> FieldLayout::shape() const {
  Shape shape(grid.cells.rend() - grid.dims, grid.cells.rend());
  if (channels > 1) shape.insert(shape.begin(), channels);
  return shape;
}

FieldFileWriter::FieldFileWriter(const std::filesystem::path& path, const FieldLayout& layout, Index step, double time,
                                 const SavedState& state)
    : file_(path),
      layout_(layout),
      links_(state.links),
      manifest_(create_manifest(layout, step, time, state)),
      offsets_(lay_out(file_.temporary().path(), layout, step, time, state, manifest_)),
      missing_values_((std::ssize(layout.fields) + std::ssize(state.arrays)) * value_count(layout.shape())) {
  const auto add_digest = [&](const std::string& name, const Shape& shape, Precision precision) {
    return manifest_.empty() ? nullptr : &array_digests_.try_emplace(name, shape, precision).first->second;
  };
  for (const std::string& name : layout.fields) add_digest(name, layout.shape(), layout.precision);
  for (const std::string& name : state.arrays) add_digest("state/" + name, layout.shape(), layout.precision);
  for (int axis = 0; axis < layout.grid.dims; ++axis) {
    write_axis(file_.temporary(), offsets_.at(axis_names.at(axis)), layout.grid.cells[axis],
               add_digest(axis_names.at(axis), {layout.grid.cells[axis]}, Precision::double_),
               [&](Index i) { return layout.grid.centre(axis, i); });
  }
  if (layout.channels > 1) {
    write_axis(file_.temporary(), offsets_.at("channel"), layout.channels, nullptr,
               [](Index i) { return static_cast<int>(i); });
  }
}

void FieldFileWriter::write(const std::string& name, int channel, Index first_cell, std::span<const std::byte> values) {
  const Index first = channel * layout_.grid.cell_count() + first_cell;
  const Range range = get_covered_range(layout_.shape(), first, values.size(), layout_.precision);
  const Index offset = offsets_.at(name) + first * static_cast<Index>(bytes_per_real(layout_.precision));
  file_.temporary().write(offset, values);
  if (values.size() >= early_sync_bytes) file_.temporary().start_sync(offset, std::ssize(values));
  if (!manifest_.empty()) array_digests_.at(name).add_chunk(first, values);
  missing_values_ -= range.size();
}

void FieldFileWriter::commit() {
  if (missing_values_ != 0) {
    throw std::logic_error(fmt::format("a field file lacks {} of its values", missing_values_.load()));
  }
  if (!manifest_.empty()) {
    for (const auto& [name, digest] : array_digests_) manifest_.at(name) = digest.get_digest();
    for (const auto& [name, field] : links_) manifest_.at("state/" + name) = manifest_.at(field);
    const std::string text = format_manifest(manifest_);
    file_.temporary().write(offsets_.at(get_manifest_path()), std::as_bytes(std::span(text)));
  }
  file_.commit();
}

}  // namespace halocline
