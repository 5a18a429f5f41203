// Stores the autotuner's records on disk, one JSON file per class of runs. A cache failure never fails a run.
#pragma once

#include <filesystem>

#include "engine/model/model.hpp"
#include "engine/tuning/autotuner.hpp"

namespace halocline {

// From HALOCLINE_TUNING, XDG_CACHE_HOME or HOME. Empty if tuning is off.
std::filesystem::path get_tuning_directory();

// The file name that runs share if they have the same device, sweep source and size class.
std::string get_record_file_name(const Model& model, const Device& device, const KernelConfig& default_config,
                                 Range slices);

// Returns an empty record if `file` is missing, damaged or in another format.
TuningRecord read_tuning_record(const std::filesystem::path& file);
void write_tuning_record(const std::filesystem::path& file, const TuningRecord& record);

}  // namespace halocline
