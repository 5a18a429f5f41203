// The HDF5 files that hold fields: final.h5, snapshots and checkpoints. docs/results.md gives the format.
#pragma once

#include <atomic>
#include <map>

#include "common/atomic_file.hpp"
#include "io/digest.hpp"
#include "io/manifest.hpp"
#include "problem/array_source.hpp"

namespace halocline {

constexpr int field_format_version = 1;

// What all field files of a run have in common.
struct FieldLayout {
  Grid grid;
  Precision precision = Precision::double_;
  int channels = 1;  // more than one adds a leading axis
  std::vector<std::string> fields;

  // The shape of each dataset, slowest axis first.
  [[nodiscard]] std::vector<Index> shape() const;
};

// The content of the group /state. A file with `texts` is a checkpoint, and also gets a manifest of digests.
struct SavedState {
  std::vector<std::string> arrays{};           // shaped like fields, and written as "state/NAME"
  std::map<std::string, std::string> links{};  // further arrays, each the same data as the field it maps to
  std::map<std::string, double> numbers{};
  std::map<std::string, std::string> texts{};
};

class FieldFileWriter {
 public:
  FieldFileWriter(const std::filesystem::path& path, const FieldLayout& layout, Index step, double time,
                  const SavedState& state = {});

  // `name` is a field or "state/NAME", and `values` are reals of the layout's precision. Chunks may come in any order
  // and from several threads at once.
  void write(const std::string& name, int channel, Index first_cell, std::span<const std::byte> values);

  // Renames the temporary file to its final name. Every cell must have been written exactly once.
  void commit();

 private:
  AtomicFile file_;
  FieldLayout layout_;
  std::map<std::string, std::string> links_;
  Manifest manifest_;  // empty unless the file is a checkpoint
  std::map<std::string, ArrayDigest> array_digests_;
  std::map<std::string, Index> offsets_;  // where each dataset's values start in the file
  std::atomic<Index> missing_values_;
};

// Throws InputError for a file that is damaged, is of another format version, or lacks what is asked for.
class FieldFileReader {
 public:
  explicit FieldFileReader(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Index step() const { return step_; }
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] int channels() const { return channels_; }

  [[nodiscard]] bool has(const std::string& name) const;  // a field, or "state/NAME" for an array or text
  [[nodiscard]] double number(const std::string& name) const;
  [[nodiscard]] std::optional<double> find_number(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name) const;

  // False only if /state is readable and empty.
  [[nodiscard]] bool has_state() const;

  // Reads the whole file, and returns the first object that does not match its digest. A file that was written
  // without digests has none.
  [[nodiscard]] std::optional<std::string> find_altered_object() const;

  // A field or "state/NAME". Its shape is the grid's, and `channel` picks the channel.
  [[nodiscard]] std::shared_ptr<const ArraySource> array(const std::string& name) const;

 private:
  std::filesystem::path path_;
  Index step_ = 0;
  double time_ = 0;
  int channels_ = 1;
};

}  // namespace halocline
