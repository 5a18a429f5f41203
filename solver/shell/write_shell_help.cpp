// Usage: write_shell_help man|bash TEMPLATE
// Runs during the build. It fills the man page's or the completion's template from the tables of commands and keys.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "common/text.hpp"
#include "config/keys.hpp"

namespace halocline {
namespace {

constexpr std::uintmax_t max_template_bytes = 1 << 20;

bool is_named(const Key& key) { return std::ranges::contains(named_sections, key.section); }

std::string get_override_name(const Key& key) {
  return fmt::format("--{}{}{}{}", key.section, key.section.empty() ? "" : ".", is_named(key) ? "NAME." : "", key.name);
}

// A line that roff prints as it is.
std::string escape_roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  return "\\&" + text + "\n";
}

std::string format_roff_entry(const std::string& term, const std::string& meaning) {
  return ".TP\n.B\n" + escape_roff(term) + escape_roff(meaning);
}

std::string format_man_page(std::string page) {
  std::string commands;
  for (const Command& command : all_commands()) {
    commands += ".SS\n" + escape_roff(format_usage(command)) + escape_roff(command.summary + ".");
    const auto options = get_options(command);
    for (const auto& option : options.options()) {
      commands += format_roff_entry(fmt::format("--{} {}", option->long_name(), option->format_parameter()),
                                    option->description());
    }
    commands += ".PP\nExample:\n.B\n" + escape_roff(fmt::format("solver {} {}", command.name, command.example));
  }
  std::string keys;
  for (const Key& key : config_keys) {
    const std::string fallback = key.default_text.empty() ? "" : fmt::format(" Default: {}.", key.default_text);
    keys += format_roff_entry(get_override_name(key), std::string(key.help) + fallback);
  }
  boost::replace_first(page, "@COMMANDS@\n", commands);
  boost::replace_first(page, "@KEYS@\n", keys);
  return page;
}

std::string format_bash_completion(std::string script) {
  std::string names;
  std::string cases;
  for (const Command& command : all_commands()) {
    std::vector<std::string> words;
    const auto options = get_options(command);
    for (const auto& option : options.options()) words.push_back("--" + option->long_name());
    for (const Key& key : config_keys) {
      if (command.takes_overrides && !is_named(key)) words.push_back(get_override_name(key) + "=");
    }
    names += command.name + " ";
    cases +=
        fmt::format("    {}) operands='{}' options='{}' ;;\n", command.name, command.operands, fmt::join(words, " "));
  }
  boost::replace_first(script, "@NAMES@ ", names);
  boost::replace_first(script, "    # @CASES@\n", cases);
  return script;
}

}  // namespace
}  // namespace halocline

int main(int argc, char** argv) {
  using namespace halocline;
  if (argc != 3) return 2;
  const auto fill = std::string_view(argv[1]) == "man" ? format_man_page : format_bash_completion;
  print(fill(read_text_file(argv[2], max_template_bytes)));
  check_stdout_errors();
}
