// Keeps docs/config.md in step with the parser.
#include <doctest/doctest.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "common/characters.hpp"
#include "common/resources.hpp"
#include "common/text.hpp"
#include "config/keys.hpp"
#include "problem/formula_functions.hpp"
#include "problem/limits.hpp"

namespace halocline {
namespace {

using Lines = std::set<std::string>;

// The rows of the table under a heading, less its header.
Lines table_rows(const std::string& heading) {
  const std::string page = read_text_file(get_resource_directory() / "docs/config.md", limits::config_bytes);
  std::istringstream lines(page.substr(page.find("|---", page.find("# " + heading + "\n"))));
  Lines rows;
  std::string line;
  std::getline(lines, line);
  while (std::getline(lines, line) && line.starts_with('|')) rows.insert(line);
  return rows;
}

std::string as_code(std::string_view text) { return text.empty() ? "" : "`" + std::string(text) + "`"; }

TEST_CASE("the table of keys is the parser's") {
  Lines rows = table_rows("Keys");
  for (const Key& key : config_keys) {
    std::string name(key.section);
    if (std::ranges::contains(named_sections, key.section)) name += ".NAME";
    name += (name.empty() ? "" : ".") + std::string(key.name);
    const std::string row =
        "| " + as_code(name) + " | " + as_code(key.default_text) + " | " + std::string(key.help) + " |";
    CHECK_MESSAGE(rows.erase(row) == 1, "add this row: ", row);
  }
  for (const std::string& row : rows) FAIL_CHECK("remove this row: ", row);
}

TEST_CASE("the table of functions is the parser's") {
  Lines listed;
  for (const std::string& row : table_rows("Functions")) {
    std::istringstream parts(row.substr(0, row.find('|', 1)));
    for (std::string part; std::getline(parts, part, '`');) {
      if (!part.empty() && is_letter(part[0])) listed.insert(part.substr(0, part.find('(')));
    }
  }
  for (const Function& function : formula_functions()) {
    const std::string name(function.name);
    if (is_letter(name[0])) CHECK_MESSAGE(listed.erase(name) == 1, "add ", name);
  }
  CHECK(listed.empty());
}

}  // namespace
}  // namespace halocline
