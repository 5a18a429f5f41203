#include "cli/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/program_options/parsers.hpp>
#include <sstream>

#include "common/text.hpp"

namespace halocline {
namespace {

namespace po = boost::program_options;

constexpr unsigned help_width = 100;
constexpr std::array top_level_keys{"plugin", "precision"};

bool is_config_key(const std::string& name) {
  return name.contains('.') || std::ranges::contains(top_level_keys, boost::to_lower_copy(name));
}

[[noreturn]] void reject_missing_value(const std::string& option) {
  throw InputError({option}, fmt::format("the value is missing; write {}=VALUE", option));
}

// Takes `--KEY=VALUE` or `--KEY VALUE` from the front of `words`. Boost cannot, as it does not know these options.
std::vector<po::option> take_override(std::vector<std::string>& words) {
  const std::string word = words.front();
  const std::size_t equals = word.find('=');
  if (!word.starts_with("--") || !is_config_key(word.substr(2, equals - 2))) return {};
  const bool joined = equals != std::string::npos;
  if (!joined && (words.size() < 2 || words[1].starts_with("--"))) reject_missing_value(word);
  const po::option option(word.substr(2, equals - 2), {joined ? word.substr(equals + 1) : words[1]});
  words.erase(words.begin(), words.begin() + (joined ? 1 : 2));
  return {option};
}

[[noreturn]] void reject_option(const Command& command, const std::string& word) {
  const po::options_description options = get_options(command);
  std::vector<std::string> known;
  for (const auto& option : options.options()) known.push_back("--" + option->long_name());
  if (command.takes_overrides) {
    for (const char* key : top_level_keys) known.push_back(fmt::format("--{}", key));
    known.emplace_back("--SECTION.KEY");
  }
  const std::string name = word.substr(0, word.find('='));
  throw InputError({name}, fmt::format("`solver {}` has no such option; {}", command.name, suggest(name, known)));
}

void count_operands(const Command& command, const std::vector<std::string>& operands) {
  const Location where{"solver " + command.name};
  if (operands.size() < command.min_operands) {
    throw InputError(where,
                     fmt::format("{} is missing; try `solver {} {}`", command.operands, command.name, command.example));
  }
  if (operands.size() > command.max_operands) {
    throw InputError(where,
                     fmt::format("'{}' is one argument too many; quote a value that holds spaces, and follow `{}`",
                                 operands[command.max_operands], format_usage(command)));
  }
}

}  // namespace

po::options_description get_options(const Command& command) {
  po::options_description options("Options", help_width);
  if (command.add_options != nullptr) command.add_options(options.add_options());
  options.add_options()("help,h", "Show this help");
  return options;
}

std::string format_usage(const Command& command) {
  return fmt::format("solver {}{}{} [OPTIONS]{}", command.name, command.operands.empty() ? "" : " ", command.operands,
                     command.takes_overrides ? " [--SECTION.KEY=VALUE ...]" : "");
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  const po::options_description options = get_options(command);
  po::command_line_parser parser(words);
  parser.options(options).allow_unregistered();
  parser.style(po::command_line_style::default_style & ~po::command_line_style::allow_guessing);
  if (command.takes_overrides) parser.extra_style_parser(take_override);

  Arguments arguments;
  try {
    const po::parsed_options parsed = parser.run();
    for (const po::option& option : parsed.options) {
      if (option.position_key >= 0) {
        arguments.operands.push_back(option.value.front());
      } else if (option.unregistered && option.original_tokens.empty()) {
        arguments.overrides.push_back({option.string_key, option.value.front()});
      } else if (option.unregistered) {
        reject_option(command, option.original_tokens.front());
      } else if (option.original_tokens.size() > 1 && option.original_tokens[1].starts_with("--")) {
        reject_missing_value(option.original_tokens.front());  // Boost took the next option for the value
      }
    }
    po::store(parsed, arguments.options);
    if (arguments.has("help")) return arguments;
    po::notify(arguments.options);
  } catch (const po::error& error) {
    throw InputError({"solver " + command.name}, fmt::format("{}; see `solver {} --help`", error.what(), command.name));
  }
  count_operands(command, arguments.operands);
  return arguments;
}

std::string format_help(const Command& command) {
  std::ostringstream options;
  options << get_options(command);
  if (command.takes_overrides) {
    options << "\nAny config key can be overridden: --grid.cells=400, --precision=float, --plugin=mine.cl\n";
  }
  return fmt::format("{}.\n\nUsage: {}\n\n{}\nExample:\n  solver {} {}\n", command.summary, format_usage(command),
                     options.str(), command.name, command.example);
}

}  // namespace halocline
