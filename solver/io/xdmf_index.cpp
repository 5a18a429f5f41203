#include "io/xdmf_index.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>
#include <utility>

namespace halocline {
namespace {

constexpr std::size_t always_current_entries = 100;
constexpr std::size_t growth_divisor = 16;

// The index is written one time step at a time, so that its document is never in memory as a whole.
constexpr std::string_view index_prologue = R"(<?xml version="1.0" encoding="UTF-8"?>
<Xdmf Version="2.0">
<Domain>
<Grid Name="fields" GridType="Collection" CollectionType="Temporal">
)";
constexpr std::string_view index_epilogue = "</Grid>\n</Domain>\n</Xdmf>\n";

pugi::xml_node append_element(pugi::xml_node parent, const char* name,
                              std::initializer_list<std::pair<const char*, std::string>> attributes,
                              const std::string& text = "") {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) element.append_attribute(key).set_value(value.c_str());
  if (!text.empty()) element.text().set(text.c_str());
  return element;
}

std::string format_list(const std::vector<Index>& values) { return fmt::format("{}", fmt::join(values, " ")); }

// XDMF lists the slowest axis first.
std::vector<Index> get_mesh_shape(const Grid& grid) { return {grid.cells.rbegin(), grid.cells.rend()}; }

void append_hdf5_item(pugi::xml_node parent, const std::vector<Index>& shape, std::size_t bytes_per_value,
                      const std::string& file, const std::string& dataset) {
  append_element(parent, "DataItem",
                 {{"Format", "HDF"},
                  {"NumberType", "Float"},
                  {"Precision", std::to_string(bytes_per_value)},
                  {"Dimensions", format_list(shape)}},
                 fmt::format("{}:/{}", file, dataset));
}

// Every grid is a 3D mesh of points at the cell centres, with coordinates listed per axis. The XDMF readers disagree on
// the plane of a 2D mesh and on the order of an origin and spacing, but all read this form alike.
void append_mesh(pugi::xml_node parent, const Grid& grid, const std::string& file) {
  append_element(parent, "Topology",
                 {{"TopologyType", "3DRectMesh"}, {"Dimensions", format_list(get_mesh_shape(grid))}});
  const pugi::xml_node geometry = append_element(parent, "Geometry", {{"GeometryType", "VXVYVZ"}});
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < grid.dims) {
      append_hdf5_item(geometry, {grid.cells[axis]}, sizeof(double), file, std::string(1, "xyz"[axis]));
    } else {
      append_element(geometry, "DataItem",
                     {{"Format", "XML"}, {"NumberType", "Float"}, {"Precision", "8"}, {"Dimensions", "1"}}, "0");
    }
  }
}

// A field with several channels becomes one attribute FIELD_N per channel, each a hyperslab of the dataset.
void append_field(pugi::xml_node parent, const FieldLayout& layout, const std::string& file, const std::string& field) {
  const auto append_attribute = [&](const std::string& name) {
    return append_element(parent, "Attribute", {{"Name", name}, {"Center", "Node"}});
  };
  const std::vector<Index> mesh_shape = get_mesh_shape(layout.grid);
  const std::size_t bytes_per_value = bytes_per_real(layout.precision);
  if (layout.channels == 1) {
    append_hdf5_item(append_attribute(field), mesh_shape, bytes_per_value, file, field);
    return;
  }

  const std::vector<Index> shape = layout.shape();
  std::vector<Index> start(shape.size(), 0);
  const std::vector<Index> stride(shape.size(), 1);
  std::vector<Index> count = shape;
  for (count[0] = 1; start[0] < layout.channels; ++start[0]) {
    const pugi::xml_node hyperslab =
        append_element(append_attribute(fmt::format("{}_{}", field, start[0])), "DataItem",
                       {{"ItemType", "HyperSlab"}, {"Dimensions", format_list(mesh_shape)}});
    append_element(hyperslab, "DataItem",
                   {{"Format", "XML"}, {"NumberType", "Int"}, {"Dimensions", fmt::format("3 {}", shape.size())}},
                   fmt::format("{} {} {}", format_list(start), format_list(stride), format_list(count)));
    append_hdf5_item(hyperslab, shape, bytes_per_value, file, field);
  }
}

// Returns the <Grid> element for the field file `file`.
std::string format_time_step(const FieldLayout& layout, const std::string& file, double time) {
  pugi::xml_document document;
  const pugi::xml_node grid = append_element(document.root(), "Grid", {{"Name", file}, {"GridType", "Uniform"}});
  append_element(grid, "Time", {{"Value", fmt::to_string(time)}});
  append_mesh(grid, layout.grid, file);
  for (const std::string& field : layout.fields) append_field(grid, layout, file, field);
  std::ostringstream stream;
  grid.print(stream, /*indent=*/"");
  return stream.str();
}

}  // namespace

XdmfIndex::XdmfIndex(std::filesystem::path path, FieldLayout layout)
    : path_(std::move(path)), layout_(std::move(layout)) {}

void XdmfIndex::add_existing(const std::string& file, double time) { entries_.emplace_back(file, time); }

void XdmfIndex::add(const std::string& file, double time) {
  add_existing(file, time);
  if (entries_.size() <= always_current_entries || entries_.size() - written_ > written_ / growth_divisor) flush();
}

void XdmfIndex::flush() {
  if (written_ == entries_.size()) return;
  AtomicFile index(path_);
  index.append(index_prologue);
  for (const auto& [file, time] : entries_) index.append(format_time_step(layout_, file, time));
  index.append(index_epilogue);
  index.commit();
  written_ = entries_.size();
}

}  // namespace halocline
