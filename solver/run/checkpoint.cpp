#include "run/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text_digest.hpp"
#include "io/array_shape.hpp"
#include "run/plugin_migration.hpp"

namespace halocline {
namespace {

// The dot keeps these apart from the names of fields.
std::string get_text_dataset_name(std::string_view what) { return fmt::format("run.{}", what); }

class ConstantArray : public ArraySource {
 public:
  ConstantArray(const Grid& grid, double value)
      : shape_(grid.cells.rend() - grid.dims, grid.cells.rend()), value_(value) {}

  [[nodiscard]] Shape shape() const override { return shape_; }

  void read(Index /*first*/, std::span<std::byte> values, Precision precision, int /*channel*/) const override {
    fill_reals(values, precision, [&](std::size_t /*index*/) { return value_; });
  }

 private:
  Shape shape_;
  double value_;
};

}  // namespace

SavedState describe_state(const Problem& problem, const ProblemRecord& record, const Simulation& simulation,
                          const std::vector<std::string>& fields) {
  SavedState state{.numbers = simulation.get_state_numbers()};
  for (const Simulation::StateArray& array : simulation.list_state_arrays()) {
    if (array.equals_output && std::ranges::contains(fields, array.name)) {
      state.links[array.name] = array.name;
    } else {
      state.arrays.push_back(array.name);
    }
  }
  state.texts[get_text_dataset_name("plugin")] = problem.plugin.text;
  for (const auto& [key, text] : record) state.texts[get_text_dataset_name(key)] = text;
  return state;
}

ProblemRecord read_problem_record(const FieldFileReader& file) {
  using namespace record_key;
  ProblemRecord record{{plugin_digest, digest_text(file.text(get_text_dataset_name("plugin")))}};
  for (const char* key : {config, precision, cells, spacing, origin})
    record[key] = file.text(get_text_dataset_name(key));
  for (const char* key : {inputs, shipped_plugin}) {
    if (file.has("state/" + get_text_dataset_name(key))) record[key] = file.text(get_text_dataset_name(key));
  }
  return record;
}

Checkpoint open_checkpoint(const std::filesystem::path& path, const Problem& problem) {
  const FieldFileReader file(path);
  const std::optional<int> outdated_revision = find_outdated_revision(read_problem_record(file), problem.plugin);
  const auto open_state_array = [file, outdated_revision, plugin = problem.plugin.name,
                                 grid = problem.grid](const std::string& field) -> std::shared_ptr<const ArraySource> {
    std::variant<double, std::string_view> source = field;
    if (outdated_revision) source = find_field_source(get_shipped_migrations(), plugin, *outdated_revision, field);
    if (const double* constant = std::get_if<double>(&source)) return std::make_shared<ConstantArray>(grid, *constant);
    const std::string name = fmt::format("state/{}", std::get<std::string_view>(source));
    return file.has(name) ? file.array(name) : nullptr;
  };
  return {.number = [file](const std::string& name) { return file.number(name); },
          .find_number = [file](const std::string& name) { return file.find_number(name); },
          .array = open_state_array};
}

}  // namespace halocline
