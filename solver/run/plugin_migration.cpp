#include "run/plugin_migration.hpp"

#include <algorithm>
#include <ranges>

#include "common/resources.hpp"

namespace halocline {
namespace {

constexpr auto initial_release_digests = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"accumulate", "e718a7218303b3e3"},
    {"cahn_hilliard", "93a12bd36023dd02"},
    {"dilate", "dabb3091fa5a761f"},
    {"erode", "20f45294114f6ac1"},
    {"euler", "a36c0933c319c810"},
    {"gray_scott", "be8fff4ec4b9cab4"},
    {"heat", "589ff26b01be37bf"},
    {"shallow_water", "55528e556ef6ec3b"},
    {"vector_add", "ae43d0e526667d5c"},
    {"wave", "8166282843ebe690"},
});

}  // namespace

std::span<const FieldMigration> get_shipped_migrations() {
  // An added field is {"wave", 1, "memory", 0.0}, and a renamed one is {"heat", 1, "temperature", "u"}.
  static const std::vector<FieldMigration> migrations{};
  return migrations;
}

int get_plugin_revision(std::span<const FieldMigration> migrations, std::string_view plugin) {
  int revision = 0;
  for (const FieldMigration& migration : migrations) {
    if (migration.plugin == plugin) revision = std::max(revision, migration.revision);
  }
  return revision;
}

std::variant<double, std::string_view> find_field_source(std::span<const FieldMigration> migrations,
                                                         std::string_view plugin, int stored_revision,
                                                         std::string_view field) {
  int revision = get_plugin_revision(migrations, plugin);  // that `field` is a name of
  for (const FieldMigration& migration : migrations | std::views::reverse) {
    if (migration.plugin != plugin || migration.field != field) continue;
    if (migration.revision <= stored_revision || migration.revision > revision) continue;
    if (std::holds_alternative<double>(migration.source)) return migration.source;
    field = std::get<std::string_view>(migration.source);
    revision = migration.revision - 1;
  }
  return field;
}

bool is_shipped_plugin(const Plugin& plugin) {
  std::error_code missing;
  return std::filesystem::equivalent(plugin.path, get_resource_directory() / "plugins" / (plugin.name + ".cl"),
                                     missing);
}

bool is_initial_release_plugin(std::string_view plugin, std::string_view text_digest) {
  return std::ranges::contains(initial_release_digests, std::pair(plugin, text_digest));
}

}  // namespace halocline
