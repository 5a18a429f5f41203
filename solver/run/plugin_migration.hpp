// How the checkpoints of an earlier version of a shipped plugin map to the present version.
#pragma once

#include <span>
#include <variant>

#include "problem/problem.hpp"

namespace halocline {

// A plugin's revision counts the changes to its stored fields, from 0. Other changes need no migration.
struct FieldMigration {
  std::string_view plugin;
  int revision = 0;        // the first that has `field`
  std::string_view field;  // a field, a state or a vector's component
  // For a checkpoint of an earlier revision: a constant, or the field of the preceding revision to copy.
  std::variant<double, std::string_view> source;
};

// In ascending order of revision.
std::span<const FieldMigration> get_shipped_migrations();

int get_plugin_revision(std::span<const FieldMigration> migrations, std::string_view plugin);

// A constant, or the name of an array in a checkpoint of `stored_revision`.
std::variant<double, std::string_view> find_field_source(std::span<const FieldMigration> migrations,
                                                         std::string_view plugin, int stored_revision,
                                                         std::string_view field);

// Whether the plugin was loaded from the solver's own plugins directory.
bool is_shipped_plugin(const Plugin& plugin);

// Checkpoints without a manifest do not record whether their plugin was shipped, so it is recognised by its text.
bool is_initial_release_plugin(std::string_view plugin, std::string_view text_digest);

}  // namespace halocline
