#include "run/field_output.hpp"

#include "run/checkpoint.hpp"

namespace halocline {
namespace {

SavedState get_state(const Problem& problem, const ProblemRecord& record, const Simulation& simulation,
                     const FieldFileContent& content) {
  return content.with_state ? describe_state(problem, record, simulation, content.fields) : SavedState{};
}

void read_datasets(Simulation& simulation, const std::vector<std::string>& fields, const SavedState& state,
                   const std::function<FieldSink(const std::string& dataset)>& create_sink) {
  for (const std::string& name : fields) simulation.read(name, create_sink(name));
  for (const std::string& name : state.arrays) simulation.read_state(name, create_sink("state/" + name));
}

}  // namespace

FieldLayout field_layout(const Problem& problem, const Simulation& simulation, const std::vector<std::string>& fields) {
  return {problem.grid, problem.precision, simulation.channels(), fields};
}

std::function<void()> queue_field_file(TaskQueue& queue, std::size_t budget, const std::filesystem::path& path,
                                       const Problem& problem, const ProblemRecord& record, Simulation& simulation,
                                       const FieldFileContent& content) {
  const SavedState state = get_state(problem, record, simulation, content);
  const auto file = std::make_shared<std::optional<FieldFileWriter>>();
  queue.push([file, path, state, layout = field_layout(problem, simulation, content.fields), step = simulation.step(),
              time = simulation.time()] { file->emplace(path, layout, step, time, state); });
  read_datasets(simulation, content.fields, state, [&](const std::string& dataset) {
    return [&, dataset](int channel, Index first_cell, std::span<const std::byte> values) {
      queue.push(
          [=, chunk = Bytes(values.begin(), values.end())] { (*file)->write(dataset, channel, first_cell, chunk); },
          values.size(), budget);
    };
  });
  return [file] { (*file)->commit(); };
}

void send_field_file(const Problem& problem, Simulation& simulation, const FieldFileContent& content) {
  read_datasets(simulation, content.fields, get_state(problem, {}, simulation, content),
                [](const std::string&) { return [](int, Index, std::span<const std::byte>) {}; });
}

}  // namespace halocline
