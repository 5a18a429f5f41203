// Appends a run's data to the fixed page, whose scripts draw it. All numbers are in one base64 block; a JSON object
// describes the run and gives each array's offset in that block.
#include "report/report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/atomic_file.hpp"
#include "common/text.hpp"
#include "report/field_samples.hpp"
#include "report/table_samples.hpp"

namespace halocline {

extern const std::string_view report_page;  // made by embed_page.sh

namespace {

using Json = nlohmann::json;

// With base64's 4/3 expansion and worst-case escaping, the sum of these limits is under 10 MB.
constexpr Index max_field_bytes = 4'500'000;
constexpr std::size_t max_diagnostic_values = 30'000;
constexpr std::size_t max_probe_values = 100'000;
constexpr std::size_t max_listing_bytes = 40'000;
constexpr std::size_t max_label_bytes = 200;
constexpr std::uintmax_t max_summary_bytes = 1 << 24;
constexpr std::size_t max_marked_probes = 256;

constexpr double share_of_run_time = 0.01;
constexpr double least_seconds = 0.1;

std::string truncate_text(const std::string& text, std::size_t max_bytes) {
  return text.size() <= max_bytes ? text : text.substr(0, max_bytes) + "…";
}

class Numbers {
 public:
  // Returns the offset and the length of the added bytes.
  template <typename Container>
  Json add(const Container& items) {
    const std::size_t offset = bytes_.size();
    bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]);
    return {offset, bytes_.size() - offset};
  }

  std::string base64() && {
    static constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    bytes_.resize(round_up(std::ssize(bytes_), 3));
    std::string text(bytes_.size() / 3 * 4, '\0');
    const auto* from = reinterpret_cast<const unsigned char*>(bytes_.data());
    for (char *to = text.data(), *end = to + text.size(); to != end; from += 3) {
      const int triple = from[0] << 16 | from[1] << 8 | from[2];
      for (const int shift : {18, 12, 6, 0}) *to++ = digits[triple >> shift & 63];
    }
    return text;
  }

 private:
  std::string bytes_;
};

Json describe_table(const TableSamples& table, Numbers& numbers) {
  Json columns = Json::array();
  for (std::size_t i = 0; i < table.names.size(); ++i) {
    columns.push_back(
        {{"name", truncate_text(table.names[i], max_label_bytes)}, {"values", numbers.add(table.columns[i])}});
  }
  return {{"times", numbers.add(table.times)}, {"columns", columns}, {"thinned", table.thinned}};
}

Json describe_frames(const std::vector<Frame>& frames, Numbers& numbers) {
  Json list = Json::array();
  for (const Frame& frame : frames) {
    Json fields = Json::array();
    for (const PackedValues& field : frame.fields) {
      fields.push_back({{"low", field.low}, {"high", field.high}, {"codes", numbers.add(field.codes)}});
    }
    list.push_back({{"step", frame.step}, {"time", frame.time}, {"stride", frame.stride}, {"fields", fields}});
  }
  return list;
}

Json describe_problem(const Problem& problem) {
  const Plugin& plugin = problem.plugin;
  const Grid& grid = problem.grid;
  Json descriptions = Json::object();
  for (const Declaration& declaration : plugin.declarations) {
    descriptions[truncate_text(declaration.name, max_label_bytes)] =
        truncate_text(declaration.description, max_label_bytes);
  }
  Json probes = Json::array();
  for (std::size_t i = 0; i < problem.probes.size(); i += problem.probes.size() / max_marked_probes + 1) {
    probes.push_back(problem.probes[i].at);
  }
  return {
      {"title", problem.config_path.stem().string()},
      {"config", truncate_text(problem.resolved_config, max_listing_bytes)},
      {"plugin", truncate_text(plugin.text, max_listing_bytes)},
      {"about", truncate_text(plugin.description.substr(0, plugin.description.find("\n\n")), 2 * max_label_bytes)},
      {"hasEnergy", plugin.energy.has_value()},
      {"descriptions", descriptions},
      {"fields", problem.output.fields},
      {"probePoints", probes},
      {"grid", {{"dims", grid.dims}, {"cells", grid.cells}, {"origin", grid.origin}, {"spacing", grid.spacing}}},
      {"image", problem.image ? Json{{"channels", problem.image->channels}, {"bits", problem.image->bits}} : Json()}};
}

std::vector<std::filesystem::path> list_field_files(const OutputDirectory& directory) {
  std::vector<std::filesystem::path> files;
  for (const std::string& name : directory.results()) {
    if (parse_snapshot_index(name)) files.push_back(directory / name);
  }
  for (const std::string_view last : {result_name::checkpoint, result_name::last_good, result_name::final_fields}) {
    if (std::filesystem::exists(directory / last)) files.push_back(directory / last);
  }
  return files;
}

// Escapes '<', so that user text cannot close the enclosing HTML element.
std::string escape_script_text(const Json& json) {
  std::string text;
  for (const char character : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    character == '<' ? text += "\\u003c" : text += character;
  }
  return text;
}

}  // namespace

void write_report(const OutputDirectory& directory, const Problem& problem) {
  const Json summary = Json::parse(read_text_file(directory / result_name::summary, max_summary_bytes));
  const std::chrono::duration<double> max_time(
      std::max(least_seconds, share_of_run_time * summary.at("wall_seconds").get<double>()));
  const FieldLayout layout{problem.grid, problem.precision, problem.image ? problem.image->channels : 1,
                           problem.output.fields};
  const std::size_t columns_per_probe = problem.get_output_names().size();
  const std::vector<std::filesystem::path> files = list_field_files(directory);

  Numbers numbers;
  const Json run{
      {"summary", summary},
      {"problem", describe_problem(problem)},
      {"storedFrames", files.size()},
      {"frames", describe_frames(sample_fields(files, layout, max_field_bytes, max_time), numbers)},
      {"diagnostics",
       describe_table(sample_table(directory / result_name::diagnostics, 1, max_diagnostic_values), numbers)},
      {"probes",
       describe_table(sample_table(directory / result_name::probes, columns_per_probe, max_probe_values), numbers)}};

  AtomicFile file(directory / result_name::report);
  file.append(report_page);
  file.append("<script id=\"run\" type=\"application/json\">" + escape_script_text(run) + "</script>\n");
  file.append("<script id=\"numbers\" type=\"text/plain\">");
  file.append(std::move(numbers).base64());
  file.append("</script>\n</body>\n</html>\n");
  file.commit();
}

}  // namespace halocline
