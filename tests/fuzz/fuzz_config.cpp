// A config that is accepted must resolve to one that says the same.
#include <algorithm>

#include "config/config_fixture.hpp"
#include "config/problem_reader.hpp"
#include "fuzz/target.hpp"

namespace halocline {

void fuzz(const std::string& input) {
  static const ConfigFixture fixture;
  if (input.find_first_of(std::string("\0\r", 2)) != std::string::npos) return;  // read_text_file leaves neither
  std::string text = input;
  std::ranges::replace(text, '/', '*');  // keeps every path inside the fixture directory
  const std::string resolved = parse_problem(text, fixture.path() / "a.ini", {}).resolved_config;
  try {
    expect(parse_problem(resolved, "a.ini", {}).resolved_config == resolved);
  } catch (const InputError&) {
    expect(false);
  }
}

}  // namespace halocline
