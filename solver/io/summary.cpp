#include "io/summary.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "common/atomic_file.hpp"

namespace halocline {
namespace {

// Returns the value of the key "status".
const char* get_status_name(RunOutcome outcome) {
  if (is_complete(outcome)) return "done";
  return outcome == RunOutcome::diverged ? "blew_up" : "stopped";
}

}  // namespace

void write_summary(const std::filesystem::path& path, const Summary& summary) {
  using Json = nlohmann::ordered_json;
  Json devices = Json::array();
  for (const Summary::Worker& worker : summary.devices) {
    devices.push_back({{"name", worker.name}, {"cells", worker.cells}});
  }
  const Grid& grid = summary.grid;
  Json json{{"status", get_status_name(summary.outcome)},
            {"steady", summary.outcome == RunOutcome::steady},
            {"plugin", summary.plugin},
            {"precision", precision_name(summary.precision)},
            {"steps", summary.steps},
            {"first_step", summary.first_step},
            {"time", summary.time},
            {"dt", summary.dt},
            {"cells", grid.cell_count()},
            {"grid", std::vector(grid.cells.begin(), grid.cells.begin() + grid.dims)},
            {"energy", summary.energy},
            {"fuse", summary.fuse},
            {"sweep", summary.sweep},
            {"wall_seconds", summary.wall_seconds},
            {"stepping_seconds", summary.stepping_seconds},
            {"cell_updates_per_second", summary.cell_updates_per_second},
            {"devices", devices}};
  if (!summary.problem_record.empty()) json["problem"] = summary.problem_record;
  write_file(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

std::optional<Summary> read_finished_summary(const std::filesystem::path& path) try {
  std::ifstream stream(path);
  const auto json = nlohmann::json::parse(stream);
  if (json.at("status") != "done") return std::nullopt;
  Summary summary;
  summary.outcome = json.at("steady").get<bool>() ? RunOutcome::steady : RunOutcome::reached_end;
  json.at("plugin").get_to(summary.plugin);
  summary.precision = json.at("precision") == "float" ? Precision::single : Precision::double_;
  json.at("steps").get_to(summary.steps);
  json.at("time").get_to(summary.time);
  summary.grid.dims = static_cast<int>(std::min(json.at("grid").size(), summary.grid.cells.size()));
  for (int axis = 0; axis < summary.grid.dims; ++axis) json.at("grid").at(axis).get_to(summary.grid.cells[axis]);
  if (json.contains("problem")) json.at("problem").get_to(summary.problem_record);
  return summary;
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

}  // namespace halocline
