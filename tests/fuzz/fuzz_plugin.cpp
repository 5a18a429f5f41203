// Directives, includes and the scan of the code. A plugin that is accepted knows the origin of each line.
#include <algorithm>

#include "common/characters.hpp"
#include "fuzz/target.hpp"
#include "plugin/loader.hpp"
#include "scratch_directory.hpp"

namespace halocline {
namespace {

bool may_include_outside_directory(std::string text) {
  std::erase_if(text, [](char c) { return is_blank(c) || c == '\\' || c == '\n'; });
  return text.contains("\"/") || text.contains("../");
}

}  // namespace

void fuzz(const std::string& input) {
  static ScratchDirectory directory;
  static const auto header = directory.write("a.h", "#pragma once\n//@ parameter k = 1\n#define D(q) along(q, 0, 1)\n");
  if (may_include_outside_directory(input)) return;
  const Plugin plugin = parse_plugin(input, header.parent_path() / "p.cl");
  expect(std::ranges::count(plugin.code, '\n') == std::ssize(plugin.lines));
}

}  // namespace halocline
