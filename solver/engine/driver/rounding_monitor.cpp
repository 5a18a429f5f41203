#include "engine/driver/rounding_monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <random>
#include <utility>

namespace halocline {
namespace {

constexpr Index max_cell_count = 4096;
constexpr Index max_source_cell_count = 256;
constexpr Index min_check_interval = 3072;  // the usual fusion depths divide it
constexpr Index checks_per_doubling = 16;
// Without underflow, this many steps cannot add more than the error that RoundingEstimate takes as ordinary.
constexpr Index max_unchecked_step_count = 64;
// Products of up to three or four inputs within this factor of 1 stay in the range of a float.
constexpr double max_ordinary_magnitude = 1e10;

constexpr const char* checked_step_name = "rounding.checked_step";

// One cell from each of equal parts of the grid, and the cells of sources.
std::vector<Index> choose_cells(const Model& model) {
  const Index total_count = model.problem.grid.cell_count();
  const Index count = std::min(total_count, max_cell_count);
  std::mt19937_64 generator;  // NOLINT(cert-msc51-cpp): all ranks, and a resumed run, must choose the same cells.
  std::vector<Index> cells;
  for (Index part = 0; part < count; ++part) {
    const Index begin = part * total_count / count;
    const auto size = static_cast<std::uint64_t>((part + 1) * total_count / count - begin);
    cells.push_back(begin + static_cast<Index>(generator() % size));
  }
  const std::vector<Index>& source_cells = model.points.source_cells;
  for (Index n = 0; n < std::ssize(source_cells); n += divide_up(std::ssize(source_cells), max_source_cell_count)) {
    cells.push_back(source_cells[n]);
  }
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return cells;
}

bool is_extreme(double value) {
  return value != 0 && (std::abs(value) < 1 / max_ordinary_magnitude || std::abs(value) > max_ordinary_magnitude);
}

}  // namespace

RoundingMonitor::RoundingMonitor(const Model& model, WorkerGroup& worker_group, const Schedule& schedule,
                                 const Checkpoint* resumed)
    : model_(model),
      worker_group_(worker_group),
      estimates_(model.fields.prognostic_count),
      checked_step_(schedule.step()) {
  if (!model.checks_rounding()) return;
  cells_ = choose_cells(model);
  if (const auto saved_step = resumed != nullptr ? resumed->find_number(checked_step_name) : std::nullopt) {
    checked_step_ = static_cast<Index>(*saved_step);
    for (int field = 0; field < model.fields.prognostic_count; ++field) {
      estimates_[field].visit_state([&](const std::string& name, double& value) {
        value = resumed->find_number(get_state_name(field, name)).value_or(value);
      });
    }
  } else if (!schedule.is_variable() && schedule.last_step() <= max_unchecked_step_count &&
             !may_underflow(schedule, sample_step(schedule, SamplePrecision::single))) {
    cells_.clear();
  } else {
    check(schedule, 0);
  }
}

Index RoundingMonitor::get_next_check_step(Index step) const {
  if (cells_.empty()) return std::numeric_limits<Index>::max();
  const auto multiple = static_cast<std::uint64_t>(std::max<Index>(1, step / min_check_interval / checks_per_doubling));
  const Index interval = min_check_interval * static_cast<Index>(std::bit_floor(multiple));
  return (step / interval + 1) * interval;
}

std::vector<double> RoundingMonitor::sample_step(const Schedule& schedule, SamplePrecision precision) {
  // finish_step sees the row after the last stage.
  TimeTable time_table{schedule.dt(), schedule.get_limit_fraction(), {}};
  for (int row = 0; row < 2; ++row) model_.append_time_row(schedule.get_time(schedule.step()), time_table.time_rows);
  std::vector<double> samples;
  const auto sample = [&](Worker& worker, int /*index*/) { return worker.sample_step(time_table, cells_, precision); };
  for (const std::vector<double>& part : worker_group_.gather_results(sample))
    samples.insert(samples.end(), part.begin(), part.end());
  return samples;
}

bool RoundingMonitor::may_underflow(const Schedule& schedule, const std::vector<double>& samples) const {
  std::vector<double> magnitudes(model_.fields.get_first_output() + model_.fields.prognostic_count);
  for (std::size_t n = 0; n < samples.size(); ++n) {
    double& magnitude = magnitudes[n % magnitudes.size()];
    magnitude = std::max(magnitude, std::abs(samples[n]));
  }
  const auto is_extreme_parameter = [&](const Parameter& parameter) {
    const auto* formula = std::get_if<Formula>(&parameter.value.from);
    return is_extreme(formula != nullptr && formula->is_constant()
                          ? formula->evaluate()
                          : magnitudes[model_.fields.find_variable(parameter.name)]);
  };
  return is_extreme(schedule.is_variable() ? schedule.get_stable_dt() : schedule.dt()) ||
         std::ranges::any_of(model_.problem.grid.spacing, is_extreme) ||
         std::ranges::any_of(model_.problem.parameters, is_extreme_parameter);
}

std::optional<std::string> RoundingMonitor::check(const Schedule& schedule, double future_step_count) {
  if (cells_.empty()) return std::nullopt;
  const std::vector<double> single = sample_step(schedule, SamplePrecision::single);
  const std::vector<double> exact = sample_step(schedule, SamplePrecision::double_);
  if (exact.size() != single.size()) {
    is_unavailable_ = true;
    cells_.clear();
    return std::nullopt;
  }
  const std::vector<double> perturbed = sample_step(schedule, SamplePrecision::perturbed_double);
  const bool counts_underflow = may_underflow(schedule, single);
  const auto step_count = static_cast<double>(schedule.step() - std::exchange(checked_step_, schedule.step()));

  std::vector<RoundingSample> samples(cells_.size());
  for (int field = 0; field < model_.fields.prognostic_count; ++field) {
    for (std::size_t n = 0; n < cells_.size(); ++n) {
      const std::size_t value = n * (single.size() / cells_.size()) + field;
      const std::size_t increment = value + model_.fields.get_first_output();
      samples[n] = {single[value], single[increment], exact[increment], perturbed[increment],
                    std::ranges::binary_search(model_.points.source_cells, cells_[n])};
    }
    RoundingEstimate& estimate = estimates_[field];
    estimate.add_samples(samples, schedule.step(), step_count + future_step_count, counts_underflow);
    if (!estimate.exceeds(*model_.problem.time.rounding_tolerance)) continue;
    return fmt::format(
        "by step {} (t = {:g}), float rounding{} has changed field '{}' by about {:.2g}, while its values span {:.2g}; "
        "use precision = double, or {}",
        schedule.step(), schedule.get_output_time(schedule.step()), counts_underflow ? " or underflow" : "",
        model_.fields[field].name, estimate.get_error(), estimate.get_range(),
        counts_underflow ? "choose units that bring the inputs nearer to 1" : "subtract a constant offset from it");
  }
  return std::nullopt;
}

void RoundingMonitor::save(std::map<std::string, double>& numbers) const {
  if (cells_.empty()) return;
  numbers[checked_step_name] = static_cast<double>(checked_step_);
  for (int field = 0; field < model_.fields.prognostic_count; ++field) {
    RoundingEstimate(estimates_[field]).visit_state([&](const std::string& name, double value) {
      if (value != 0 || !name.contains('.')) numbers[get_state_name(field, name)] = value;  // a group starts as zeros
    });
  }
}

std::string RoundingMonitor::get_state_name(int field, const std::string& name) const {
  return fmt::format("rounding.{}.{}", model_.fields[field].name, name);
}

}  // namespace halocline
