#include "problem/problem.hpp"

namespace halocline {

std::vector<std::string> Problem::get_output_names() const {
  std::vector<std::string> names;
  for (const Field& field : fields) {
    if (field.is_output) names.push_back(field.name);
  }
  for (const Declaration& declaration : plugin.declarations) {
    if (declaration.kind == Declaration::Kind::output) names.push_back(declaration.name);
  }
  return names;
}

}  // namespace halocline
