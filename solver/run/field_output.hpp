// Moves fields from the devices to a file. The devices are free again as soon as the last chunk is queued.
#pragma once

#include "engine/simulation.hpp"
#include "io/field_file.hpp"
#include "run/problem_record.hpp"
#include "run/task_queue.hpp"

namespace halocline {

struct FieldFileContent {
  std::vector<std::string> fields;
  bool with_state = false;
};

FieldLayout field_layout(const Problem& problem, const Simulation& simulation, const std::vector<std::string>& fields);

// Queues the tasks that write the file under its temporary name. They hold at most `budget` bytes, or one chunk if that
// is larger. Returns the task that commits the file.
[[nodiscard]] std::function<void()> queue_field_file(TaskQueue& queue, std::size_t budget,
                                                     const std::filesystem::path& path, const Problem& problem,
                                                     const ProblemRecord& record, Simulation& simulation,
                                                     const FieldFileContent& content);

// The counterpart of queue_field_file on the ranks other than 0.
void send_field_file(const Problem& problem, Simulation& simulation, const FieldFileContent& content);

}  // namespace halocline
