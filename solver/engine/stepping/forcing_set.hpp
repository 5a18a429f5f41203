// All time-dependent inputs of a problem, and the time steps that resolve them. It runs on the host alone.
#pragma once

#include <set>
#include <tuple>

#include "engine/model/model.hpp"
#include "engine/stepping/forcing.hpp"

namespace halocline {

class ForcingSet {
 public:
  explicit ForcingSet(const Model& model);

  // `horizon` is the end of the run, against whose integrals the errors are measured.
  bool is_resolved(const StepBlock& block, double horizon) { return find_unresolved(block, horizon) == nullptr; }

  // Returns `block` if it is resolved. Otherwise returns a resolved block of at most `max_count` steps that covers a
  // leading part of it, with dt divided by the smallest sufficient power of two.
  // Throws InputError if no dt that the time can represent is short enough.
  StepBlock refine(const StepBlock& block, Index max_count, double horizon);

  [[nodiscard]] bool changes_during(Interval span) const;

 private:
  // `sites` has the positions at which the kernels evaluate `formula` as its cell centres.
  void add_formula(const std::string& name, const Location& where, const Formula& formula, const Grid& sites,
                   const Quadrature& quadrature);
  void add_boundaries(const Problem& problem, const Field& field, const Quadrature& quadrature);
  const Forcing* find_unresolved(const StepBlock& block, double horizon);

  std::vector<Forcing> forcings_;
  std::set<std::tuple<std::string, std::vector<double>, const Quadrature*>> added_formulas_;
  std::size_t first_tested_ = 0;  // the latest unresolved forcing, which most likely rejects the next block too
};

}  // namespace halocline
