#include "engine/tuning/tuning_cache.hpp"

#include <bit>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "common/atomic_file.hpp"
#include "common/text.hpp"
#include "common/text_digest.hpp"
#include "engine/codegen/program_source.hpp"
#include "engine/planning/sweep_kernel.hpp"
#include "engine/tuning/search_space.hpp"

namespace halocline {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

std::string get_environment_variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return value != nullptr ? value : "";
}

Json encode_config(const KernelConfig& config) {
  const SweepKernel::Traits& traits = config.get_descriptor().traits;
  Json json{{"kernel", traits.name}, {"steps", config.depth.steps}};
  for (const TuningParameter& parameter : traits.parameters) json[parameter.name] = parameter.get(config);
  return json;
}

KernelConfig decode_config(const Json& json) {
  for (const SweepKernel* kernel : get_sweep_kernels()) {
    if (json.at("kernel").get<std::string>() != kernel->traits.name) continue;
    KernelConfig config{kernel->traits.id, {json.at("steps").get<int>()}};
    for (const TuningParameter& parameter : kernel->traits.parameters)
      parameter.access(config) = json.at(parameter.name).get<int>();
    return config;
  }
  throw std::runtime_error("unknown kernel name");
}

// The digest covers all other members, so it detects a damaged file that is still valid JSON.
Json encode_record(const TuningRecord& record) {
  Json json{{"rejected", Json::array()}};
  if (record.best) json["best"] = encode_config(*record.best);
  for (const KernelConfig& config : record.rejected) json["rejected"].push_back(encode_config(config));
  const std::string digest = digest_text(json.dump());
  json["digest"] = digest;
  return json;
}

}  // namespace

fs::path get_tuning_directory() {
  if (const std::string value = get_environment_variable("HALOCLINE_TUNING"); !value.empty())
    return value == "off" ? "" : value;
  if (const fs::path cache = get_environment_variable("XDG_CACHE_HOME"); cache.is_absolute())
    return cache / "halocline";
  const fs::path home = get_environment_variable("HOME");
  return home.empty() ? home : home / ".cache/halocline";
}

std::string get_record_file_name(const Model& model, const Device& device, const KernelConfig& default_config,
                                 Range slices) {
  const Problem& problem = model.problem;
  Index3 extents = problem.grid.cells;
  extents[problem.grid.dims - 1] = slices.size();
  std::array size_class{extents[0], extents[1], extents[2], std::ssize(problem.sources) + std::ssize(problem.probes)};
  for (Index& size : size_class) size = static_cast<Index>(std::bit_floor(static_cast<std::size_t>(size)));
  const Json key =
      Json::array({device.name, device.platform, device.driver, device.compute_units, size_class,
                   name_of(problem.engine.sweep), get_max_steps_per_pass(model), encode_config(default_config),
                   digest_text(generate_sweep_source(model, device, default_config).text)});
  // A driver's strings need not be valid UTF-8.
  return digest_text(key.dump(-1, ' ', false, Json::error_handler_t::replace)) + ".json";
}

TuningRecord read_tuning_record(const fs::path& file) try {
  const Json json = Json::parse(read_text_file(file, 1 << 20));
  TuningRecord record;
  if (json.contains("best")) record.best = decode_config(json.at("best"));
  for (const Json& config : json.at("rejected")) record.rejected.push_back(decode_config(config));
  return encode_record(record) == json ? record : TuningRecord{};
} catch (const std::exception&) {
  return {};
}

void write_tuning_record(const fs::path& file, const TuningRecord& record) try {
  fs::create_directories(file.parent_path());
  write_file(file, encode_record(record).dump());
} catch (const std::runtime_error&) {
  return;  // the next run repeats the trials
}

}  // namespace halocline
