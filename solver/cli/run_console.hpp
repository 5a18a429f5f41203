// What `solver run` prints: the opening lines, the progress and the closing line.
#pragma once

#include <set>

#include "run/run.hpp"

namespace halocline {

// Formats the opening lines: the problem, its steps, the decomposition with each worker's memory, and the notes.
std::string describe_run(const Problem& problem, const RunEstimate& estimate);

std::string format_duration(double seconds);
std::string format_rate(double cell_updates_per_second);

// A bar that redraws itself on a terminal; in a log, plain lines at growing intervals.
class RunConsole {
 public:
  explicit RunConsole(const Problem& problem);
  RunConsole(const RunConsole&) = delete;
  RunConsole& operator=(const RunConsole&) = delete;
  ~RunConsole();  // clears the bar, so that an error gets a line of its own

  void open(const RunStatus& status);
  void show(const RunStatus& status);
  void close(const RunStatus& status);

 private:
  [[nodiscard]] double get_completed_fraction(const RunStatus& status) const;
  [[nodiscard]] std::string format_progress(const RunStatus& status) const;
  void print_new_notes(const RunStatus& status);
  void clear_bar();

  const Problem& problem_;
  bool terminal_;
  bool bar_shown_ = false;
  std::set<std::string> shown_notes_;
  double opening_seconds_ = 0;
  double opening_fraction_ = 0;
  double next_line_seconds_ = 0;
};

}  // namespace halocline
