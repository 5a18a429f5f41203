// The mapping from a plugin's present fields to those in a checkpoint of an earlier revision.
#include <doctest/doctest.h>

#include "run/plugin_migration.hpp"

namespace halocline {

TEST_CASE("migrations apply from the stored revision on") {
  using Source = std::variant<double, std::string_view>;
  const std::vector<FieldMigration> migrations{
      {"wave", 1, "memory", 0.5}, {"wave", 2, "psi", "memory"}, {"wave", 2, "u", "v"}, {"wave", 2, "v", "u"}};
  CHECK(get_plugin_revision(migrations, "wave") == 2);
  CHECK(get_plugin_revision(migrations, "heat") == 0);
  CHECK((find_field_source(migrations, "wave", 0, "psi") == Source(0.5)));
  CHECK((find_field_source(migrations, "wave", 1, "psi") == Source("memory")));
  CHECK((find_field_source(migrations, "wave", 2, "psi") == Source("psi")));
  CHECK((find_field_source(migrations, "wave", 0, "v") == Source("u")));
  CHECK((find_field_source(migrations, "heat", 0, "u") == Source("u")));
}

}  // namespace halocline
