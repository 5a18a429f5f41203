// fields.xdmf, which presents a run's field files to ParaView as one time series.
#pragma once

#include "io/field_file.hpp"

namespace halocline {

class XdmfIndex {
 public:
  XdmfIndex(std::filesystem::path path, FieldLayout layout);

  // `file` is a finished field file beside the index. A long index is rewritten only when it has grown by a fixed
  // fraction, which keeps the total cost linear; so call flush() when the run ends.
  void add(const std::string& file, double time);
  // Adds `file` without rewriting the index, for the files that exist before a resume.
  void add_existing(const std::string& file, double time);
  void flush();
  [[nodiscard]] bool ends_at(double time) const { return !entries_.empty() && entries_.back().second == time; }

 private:
  std::filesystem::path path_;
  FieldLayout layout_;
  std::vector<std::pair<std::string, double>> entries_;
  std::size_t written_ = 0;
};

}  // namespace halocline
