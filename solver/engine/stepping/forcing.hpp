// One time-dependent source, boundary value or parameter, and whether given time steps resolve it.
#pragma once

#include <map>
#include <string>
#include <variant>

#include "engine/model/integrator.hpp"
#include "engine/stepping/forcing_site.hpp"
#include "engine/stepping/polyline.hpp"

namespace halocline {

// `count` equal steps from the time `start` on.
struct StepBlock {
  double start = 0;
  double dt = 0;
  Index count = 0;

  [[nodiscard]] double get_time(Index step) const { return start + static_cast<double>(step) * dt; }
  bool operator==(const StepBlock&) const = default;
};

// Results depend on the arguments alone, not on earlier calls, so a resumed run takes the same steps.
class Forcing {
 public:
  using Function = std::variant<const Formula*, const Signal*>;

  // `search` is set for a formula that also depends on space.
  Forcing(std::string name, Location where, Function function, Quadrature quadrature,
          std::optional<SiteSearch> search = {});

  [[nodiscard]] const std::string& get_name() const { return name_; }
  [[nodiscard]] const Location& get_location() const { return where_; }

  // Whether `block` stays within its share of the error budgets of a run that ends at `horizon`.
  bool is_resolved(const StepBlock& block, double horizon);
  // Whether the value changes during `span`, by more than a negligible fraction of its magnitude up to `span.high`.
  [[nodiscard]] bool changes_during(Interval span) const;

 private:
  // A time span with few enough features for one polyline.
  struct Window {
    Interval span;
    Polyline knots;
    PolylineNorms norms;
    bool is_pulse = false;  // the value stays near the baseline for most of the span
  };

  struct BlockErrors {
    double quadrature = 0;  // the exact integral minus the integrator's
    double chord = 0;       // the area between the function and its linear interpolation between the steps
    PolylineNorms norms;
  };

  [[nodiscard]] std::optional<Formula::Site> find_site(Interval span) const;
  [[nodiscard]] double evaluate(double time, const Formula::Site& site) const;
  [[nodiscard]] std::optional<Polyline> approximate(const Formula::Site& site, Interval span) const;
  const Window* find_window(const Formula::Site& site, double time, double horizon);
  [[nodiscard]] BlockErrors measure_errors(const StepBlock& block, const Formula::Site& site,
                                           const Window& window) const;

  std::string name_;
  Location where_;
  Function function_;
  Quadrature quadrature_;
  std::optional<SiteSearch> search_;
  // By cell number and subdivision level: the latest span that was tried, without knots if it had too many features.
  std::map<std::pair<std::uint64_t, int>, Window> windows_;
};

}  // namespace halocline
