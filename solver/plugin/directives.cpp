#include "plugin/directives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "common/text.hpp"
#include "plugin/names.hpp"

namespace halocline {
namespace {

using Kind = Declaration::Kind;

constexpr std::size_t max_declarations = 256;
constexpr std::size_t max_name_length = 64;
constexpr int max_stages = 16;

template <typename Number>
std::optional<Number> to_number(std::string_view word) {
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

// The unread part of one directive.
class DirectiveReader {
 public:
  DirectiveReader(std::string_view text, Location where) : rest_(trim(text)), where_(std::move(where)) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] const Location& where() const { return where_; }
  [[nodiscard]] std::string_view peek(std::string_view ends = " \t") const {
    return rest_.substr(0, rest_.find_first_of(ends));
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_ = trim(rest_.substr(taken.size()));
    return taken;
  }
  std::string_view take_word() { return take(peek().size()); }

  // Whole numbers with spaces or commas between them.
  std::vector<int> take_integers() {
    std::vector<int> integers;
    while (const std::optional<int> value = to_number<int>(peek(" \t,"))) {
      integers.push_back(*value);
      take(peek(" \t,").size());
      if (rest_.starts_with(',')) take(1);
    }
    return integers;
  }

  void require(bool condition, const std::string& message) const {
    if (!condition) throw InputError(where_, message);
  }

 private:
  std::string_view rest_;
  Location where_;
};

std::string take_name(DirectiveReader& words, const std::string& keyword) {
  const std::string name(words.take(words.peek(" \t=").size()));
  words.require(!name.empty(), fmt::format("this {0} has no name; write //@ {0} NAME", keyword));
  words.require(name.size() <= max_name_length,
                fmt::format("this name has more than {} characters; shorten it", max_name_length));
  words.require(std::ranges::all_of(name, is_name_character) && !to_number<int>(name.substr(0, 1)),
                fmt::format("'{}' is not a name; declare one name per line, of ASCII letters, digits and _, "
                            "starting with a letter",
                            name));
  return name;
}

// Up to the first space outside brackets.
std::string take_default(DirectiveReader& words) {
  const std::string_view text = words.rest();
  std::size_t length = 0;
  int depth = 0;
  for (; length < text.size() && depth >= 0; ++length) {
    const char c = text[length];
    if (depth == 0 && (c == ' ' || c == '\t')) break;
    if (c == '(' || c == '[') ++depth;
    if (c == ')' || c == ']') --depth;
  }
  words.require(length > 0, "nothing follows '='; give a default or remove the '='");
  words.require(depth == 0, "the brackets of this default do not match; close each one on this line");
  const std::string value(words.take(length));

  constexpr std::string_view operators = "+-*/^%?:<>=!&|,";
  const std::string_view after = words.rest().starts_with("//") ? "" : words.peek();
  const bool continues = operators.contains(value.back()) || after.find_first_of(operators) == 0 || after == "pi" ||
                         to_number<double>(after).has_value();
  words.require(!continues, fmt::format("cannot tell whether the default ends after '{}'; put a formula with spaces in "
                                        "brackets, as in = (1 / 3), and start the description with a word",
                                        value));
  return value;
}

std::vector<int> take_choices(DirectiveReader& words, const std::string& default_text) {
  const std::optional<int> value = to_number<int>(default_text);
  words.require(value.has_value(),
                fmt::format("an option cannot be '{}'; give a whole number, or use //@ parameter", default_text));
  DirectiveReader ahead = words;
  if (lower_case(ahead.take_word()) != "of") return {};
  std::vector<int> choices = ahead.take_integers();
  if (choices.empty()) return {};  // "of" opens the description
  words = ahead;
  words.require(std::ranges::contains(choices, value),
                fmt::format("the default {} is not among the choices; add it after 'of'", default_text));
  return choices;
}

Declaration read_declaration(Kind kind, DirectiveReader& words) {
  const std::string keyword(get_keyword(kind));
  Declaration declaration;
  declaration.kind = kind;
  declaration.where = words.where();
  declaration.name = take_name(words, keyword);

  const bool needs_default = kind == Kind::option || kind == Kind::mask;
  const bool takes_default = needs_default || kind == Kind::field || kind == Kind::parameter;
  if (words.rest().starts_with('=')) {
    words.require(takes_default, fmt::format("//@ {} takes no default; remove it", keyword));
    words.take(1);
    declaration.default_text = take_default(words);
    if (kind == Kind::option) declaration.choices = take_choices(words, *declaration.default_text);
  } else if (takes_default) {
    words.require(!needs_default && !to_number<double>(words.peek()),
                  fmt::format("'=' and a default must follow the name here; write //@ {} {} = DEFAULT", keyword,
                              declaration.name));
  }
  if (words.rest().starts_with("//")) words.take(2);
  declaration.description = words.rest();
  return declaration;
}

void read_shape(DirectiveReader& words, Plugin& plugin) {
  const std::string shape = lower_case(words.rest());
  words.require(shape == "star" || shape == "box",
                fmt::format("unknown shape '{}'; {}", words.rest(), suggest(shape, {"star", "box"})));
  plugin.box = shape == "box";
}

void read_stages(DirectiveReader& words, Plugin& plugin) {
  plugin.stages = to_number<int>(words.rest()).value_or(0);
  words.require(plugin.stages >= 1 && plugin.stages <= max_stages,
                fmt::format("stages cannot be '{}'; give a whole number from 1 to {}", words.rest(), max_stages));
}

void read_cfl(DirectiveReader& words, Plugin& plugin) {
  const double cfl = to_number<double>(words.rest()).value_or(0);
  words.require(cfl > 0 && cfl <= 1,
                fmt::format("cfl cannot be '{}'; give a number above 0 and at most 1, such as 0.9", words.rest()));
  plugin.cfl = cfl;
}

void read_dimensions(DirectiveReader& words, Plugin& plugin) {
  const std::string message = fmt::format("dimensions cannot be '{}'; list some of 1 2 3", words.rest());
  const std::vector<int> listed = words.take_integers();
  words.require(words.rest().empty() && std::ranges::all_of(listed, [](int n) { return n >= 1 && n <= 3; }), message);
  plugin.dimensions = {listed.begin(), listed.end()};
}

void read_previous(DirectiveReader& words, Plugin& plugin) {
  const std::string field(words.take_word());
  const bool joined = lower_case(words.take_word()) == "in";
  const std::string store(words.take_word());
  words.require(joined && !store.empty() && words.rest().empty(),
                "cannot read this directive; write //@ previous FIELD in STORE");
  words.require(field != store, fmt::format("'{}' cannot hold its own previous value; declare a //@ state", field));
  plugin.history = History{field, store};
}

void read_radius(DirectiveReader& words, Plugin& plugin) { plugin.radius = {std::string(words.rest()), words.where()}; }

void read_boundary(DirectiveReader& words, Plugin& plugin) {
  plugin.boundary = {std::string(words.rest()), words.where()};
}

void read_setting(const std::string& keyword, const DirectiveReader& all_words, Plugin& plugin,
                  SettingLocations& seen) {
  static const std::map<std::string, void (*)(DirectiveReader&, Plugin&)> readers{
      {"radius", read_radius},     {"shape", read_shape},           {"stages", read_stages},    {"cfl", read_cfl},
      {"boundary", read_boundary}, {"dimensions", read_dimensions}, {"previous", read_previous}};
  DirectiveReader words(all_words.rest().substr(0, all_words.rest().find("//")), all_words.where());
  if (!readers.contains(keyword)) {
    std::vector<std::string> known(declaration_keywords.size());
    std::ranges::transform(declaration_keywords, known.begin(), &DeclarationKeyword::keyword);
    for (const auto& reader : readers) known.push_back(reader.first);
    throw InputError(words.where(), fmt::format("unknown directive '{}'; {}", keyword, suggest(keyword, known)));
  }
  const auto [first, is_new] = seen.emplace(keyword, words.where());
  words.require(is_new, fmt::format("{} was already given at {}:{}; keep one of them", keyword, first->second.file,
                                    first->second.line));
  if (words.rest().starts_with('=')) words.take(1);
  words.require(!words.rest().empty(), fmt::format("{} has no value; give one or remove the line", keyword));
  readers.at(keyword)(words, plugin);
}

}  // namespace

SettingLocations read_directives(const TokenizedText& text, Plugin& plugin) {
  SettingLocations settings;
  std::set<std::string> lines_read;  // a file that is included twice still declares its names once
  for (const Token& comment : text.comments) {
    const Location& where = plugin.lines[comment.line];
    if (!comment.text.starts_with("//@") || !lines_read.insert(where.prefix()).second) continue;
    DirectiveReader words(std::string_view(comment.text).substr(3), where);
    words.require(comment.end - comment.begin == comment.text.size(),
                  "a backslash joins the next line to this directive; remove it");

    const std::string keyword = lower_case(words.take(words.peek(" \t=").size()));
    const auto* const declares = std::ranges::find(declaration_keywords, keyword, &DeclarationKeyword::keyword);
    if (declares != declaration_keywords.end()) {
      words.require(plugin.declarations.size() < max_declarations,
                    fmt::format("a plugin can declare at most {} names; remove some", max_declarations));
      plugin.declarations.push_back(read_declaration(declares->kind, words));
    } else {
      read_setting(keyword, words, plugin, settings);
    }
  }
  return settings;
}

std::string read_description(const TokenizedText& text, const Plugin& plugin) {
  std::string description;
  std::size_t end = plugin.text.find_first_not_of(" \t\n");
  for (const Token& comment : text.comments) {
    const std::string_view gap = trim(std::string_view(plugin.text).substr(end, comment.begin - end));
    if ((!gap.empty() && gap != "\n") || comment.text.starts_with("//@")) break;
    if (plugin.lines[comment.line].file != plugin.path.string()) break;
    end = comment.end;

    const bool block = comment.text.starts_with("/*");
    std::istringstream lines(block ? comment.text.substr(2, comment.text.size() - 4) : comment.text);
    for (std::string line; std::getline(lines, line);) {
      line.erase(0, line.find_first_not_of(block ? " \t*" : "/"));
      if (!description.empty()) description += '\n';
      description += trim(line);
    }
  }
  return description.substr(0, description.find_last_not_of('\n') + 1);
}

}  // namespace halocline
