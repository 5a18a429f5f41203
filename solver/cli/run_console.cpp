#include "cli/run_console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "cli/console.hpp"
#include "common/containers.hpp"
#include "mpi/launch.hpp"

namespace halocline {
namespace {

constexpr double first_line_seconds = 5;
constexpr double max_line_interval_seconds = 600;
constexpr int max_bar_width = 30;
constexpr int min_bar_width = 5;
constexpr std::string_view clear_line = "\r\x1b[K";

std::string format_si_prefixed(double value, double base, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= base;
  return fmt::format("{:.3g} {}", value, *unit);
}

std::string format_bytes(std::uint64_t bytes) {
  return format_si_prefixed(static_cast<double>(bytes), 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string format_count(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_steps(const Problem& problem, const RunEstimate& estimate) {
  const bool is_approximate = estimate.adaptive && problem.time.end;
  std::string text = (is_approximate ? "about " : "") + format_count(estimate.steps, "step");
  text += estimate.adaptive ? fmt::format(" of adaptive dt, now {:.6g}", estimate.dt)
                            : fmt::format(" of dt = {:.6g}", estimate.dt);
  if (problem.time.end) text += fmt::format(", to t = {:.6g}", *problem.time.end);
  return problem.time.steady_tolerance ? text + ", or until steady" : text;
}

Table describe_split(const Grid& grid, const DecompositionInfo& decomposition) {
  const char* slices = std::array{"cells", "rows", "planes"}.at(grid.dims - 1);
  Table rows;
  for (const DecompositionInfo::Worker& worker : decomposition.workers) {
    const std::string rank = decomposition.workers.back().rank > 0 ? fmt::format("rank {}, ", worker.rank) : "";
    const double share = static_cast<double>(worker.slices.size()) / static_cast<double>(grid.slice_count());
    rows.push_back(
        {rows.empty() ? "Devices" : "",
         fmt::format("{}device {} ({}): {} {} to {} ({:.3g}%), {} of memory", rank, worker.device_index, worker.device,
                     slices, worker.slices.begin, worker.slices.end - 1, 100 * share, format_bytes(worker.bytes))});
  }
  return rows;
}

std::string format_note(const std::string& note) { return fmt::format("Note     {}\n", note); }

bool can_redraw() {
  if (is_started_by_mpirun()) return false;  // which gives its ranks a terminal even when it writes to a log
  const char* terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) == 1 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

int get_terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// A line that wrapped could not be redrawn.
std::string add_progress_bar(double fraction, std::string text) {
  const int width = get_terminal_width() - 1;
  const int bar = std::min(max_bar_width, width - static_cast<int>(text.size()) - 3);
  if (bar >= min_bar_width) {
    text = fmt::format("[{:<{}}] {}", std::string(static_cast<std::size_t>(fraction * bar), '#'), bar, text);
  }
  return text.substr(0, width);
}

}  // namespace

std::string format_duration(double seconds) {
  if (seconds < 99.5) return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 2 : 0);
  const long long whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string format_rate(double cell_updates_per_second) {
  return format_si_prefixed(cell_updates_per_second, 1000, {"cell/s", "kcell/s", "Mcell/s", "Gcell/s", "Tcell/s"});
}

std::string describe_run(const Problem& problem, const RunEstimate& estimate) {
  const Grid& grid = problem.grid;
  Table rows{{"Problem",
              fmt::format("{}: {} on {} cells, in {}", problem.config_path.string(), problem.plugin.name,
                          fmt::join(std::span(grid.cells).first(grid.dims), " x "), precision_name(problem.precision))},
             {"Time", describe_steps(problem, estimate)}};
  append_range(rows, describe_split(grid, estimate.decomposition));
  rows.push_back({"Engine", fmt::format("{} sweep, {} per pass", estimate.decomposition.sweep,
                                        format_count(estimate.decomposition.fuse, "step"))});
  std::string text = format_table(rows);
  for (const std::string& note : estimate.notes) text += format_note(note);
  return text;
}

RunConsole::RunConsole(const Problem& problem) : problem_(problem), terminal_(can_redraw()) {}

RunConsole::~RunConsole() { clear_bar(); }

void RunConsole::open(const RunStatus& status) {
  print(describe_run(problem_, status.estimate));
  if (!status.resumed_from.empty()) {
    print(fmt::format("Resumed  from {}, at step {}, t = {:.6g}\n", status.resumed_from, status.step, status.time));
  }
  insert_range(shown_notes_, status.estimate.notes);
  opening_seconds_ = status.wall_seconds;
  opening_fraction_ = get_completed_fraction(status);
  next_line_seconds_ = opening_seconds_ + first_line_seconds;
}

void RunConsole::show(const RunStatus& status) {
  print_new_notes(status);
  if (terminal_) {
    print(std::string(clear_line) + add_progress_bar(get_completed_fraction(status), format_progress(status)));
    bar_shown_ = true;
  } else if (status.wall_seconds >= next_line_seconds_) {
    print(fmt::format("{}  step {}\n", format_progress(status), status.step));
    next_line_seconds_ =
        status.wall_seconds + std::min(status.wall_seconds - opening_seconds_, max_line_interval_seconds);
  }
}

void RunConsole::close(const RunStatus& status) {
  using enum RunOutcome;
  print_new_notes(status);
  clear_bar();
  const bool stopped = status.outcome == signal || status.outcome == wall_limit;
  const char* outcome = status.outcome == wall_limit ? "Stopped  by time.wall_limit"
                        : status.outcome == signal   ? "Stopped  by a signal"
                        : status.outcome == steady   ? "Done     steady"
                                                     : "Done    ";
  print(fmt::format("{} at step {}, t = {:.6g}, in {} ({})\n", outcome, status.step, status.time,
                    format_duration(status.wall_seconds), format_rate(status.cell_updates_per_second)));
  const std::string directory = status.directory.string();
  print(fmt::format("Plots    {}\n", (status.directory / result_name::report).string()));
  print(fmt::format("Results  {}{}\n", directory,
                    stopped ? fmt::format("; go on with --out {} --resume", directory) : ""));
}

double RunConsole::get_completed_fraction(const RunStatus& status) const {
  const double done = problem_.time.end ? status.time : static_cast<double>(status.step);
  const double whole = problem_.time.end.value_or(static_cast<double>(status.estimate.steps));
  return whole > 0 ? std::min(done / whole, 1.0) : 1;
}

std::string RunConsole::format_progress(const RunStatus& status) const {
  const double fraction = get_completed_fraction(status);
  std::string text = fmt::format("{:3.0f}%  t = {:<9.4g} {}", std::floor(100 * fraction), status.time,
                                 format_rate(status.cell_updates_per_second));
  if (fraction > opening_fraction_) {
    const double left = (status.wall_seconds - opening_seconds_) * (1 - fraction) / (fraction - opening_fraction_);
    text += fmt::format("  {} left", format_duration(left));
  }
  return problem_.plugin.energy ? fmt::format("{}  energy {:.6g}", text, status.energy) : text;
}

void RunConsole::print_new_notes(const RunStatus& status) {
  for (const std::string& note : status.estimate.notes) {
    if (!shown_notes_.insert(note).second) continue;
    clear_bar();
    print(format_note(note));
  }
}

void RunConsole::clear_bar() {
  if (bar_shown_) print(clear_line);
  bar_shown_ = false;
}

}  // namespace halocline
