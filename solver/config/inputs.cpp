#include "config/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/values.hpp"
#include "io/array_file.hpp"

namespace halocline {
namespace {

std::vector<Index> remove_unit_axes(std::vector<Index> shape) {
  std::erase(shape, 1);
  return shape;
}

void check_shape(const ArraySource& array, const Grid& grid, const Location& where) {
  const std::vector<Index> shape = array.shape();
  const std::vector<Index> x_first(grid.cells.begin(), grid.cells.begin() + grid.dims);
  const std::vector<Index> expected(x_first.rbegin(), x_first.rend());
  if (shape == expected || (shape.size() != expected.size() && remove_unit_axes(shape) == remove_unit_axes(expected)))
    return;
  const char* advice =
      shape == x_first
          ? "it is transposed: cells lists x first and an array has x last, so transpose it or reverse cells"
          : "resize it, or leave out cells to take the array's shape";
  throw InputError(where, fmt::format("the array has shape ({}), but cells = {} needs ({}); {}", fmt::join(shape, ", "),
                                      fmt::join(x_first, " "), fmt::join(expected, ", "), advice));
}

// The format of the values, if they are an image.
std::optional<ImageFormat> get_checked_format(const CellValues& values, const Grid& grid) {
  const auto* array = std::get_if<std::shared_ptr<const ArraySource>>(&values.from);
  if (array == nullptr) return std::nullopt;
  check_shape(**array, grid, values.where);
  return (*array)->image();
}

}  // namespace

std::shared_ptr<const ArraySource> InputArrays::open(const Entry& entry) {
  const std::optional<FileName> file = read_file_name(entry, settings_.get_base_directory(entry));
  if (!file) return nullptr;
  auto& array = opened_[{file->path.string(), file->dataset}];
  if (!array) array = open_array(file->path, file->dataset, entry.where);
  return array;
}

void check_arrays(Problem& problem) {
  for (const Field& field : problem.fields) {
    const std::optional<ImageFormat> format = get_checked_format(field.initial, problem.grid);
    if (format && format->channels > 1 && problem.fields.size() > 1) {
      throw InputError(field.initial.where, fmt::format("an image with colour or transparency needs a plugin with one "
                                                        "field, and '{}' has {}; save it as plain grey",
                                                        problem.plugin.name, problem.fields.size()));
    }
    if (format && (!problem.image || format->bits > problem.image->bits)) problem.image = format;
  }
  for (const Parameter& parameter : problem.parameters) {
    if (const auto format = get_checked_format(parameter.value, problem.grid); format && format->channels > 1) {
      throw InputError(
          parameter.value.where,
          "a parameter has one value per cell, but the image has colour or transparency; save it as plain grey");
    }
  }
}

}  // namespace halocline
