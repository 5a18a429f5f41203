#include "config/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "config/ini.hpp"
#include "config/keys.hpp"
#include "config/value_tokenizer.hpp"
#include "problem/limits.hpp"

namespace halocline {
namespace {

std::vector<std::string> list_section_kinds() {
  std::vector<std::string> kinds(plugin_sections.begin(), plugin_sections.end());
  for (const Key& key : config_keys) {
    if (!key.section.empty() && !std::ranges::contains(kinds, key.section)) kinds.emplace_back(key.section);
  }
  return kinds;
}

const Key* find_key(std::string_view section, std::string_view name) {
  const auto* found =
      std::ranges::find_if(config_keys, [&](const Key& key) { return key.section == section && key.name == name; });
  return found == config_keys.end() ? nullptr : found;
}

std::string describe_section(std::string_view title) {
  if (title.empty()) return "above the first section";
  return fmt::format("in [{}{}]", title, std::ranges::contains(named_sections, title) ? ".NAME" : "");
}

InputError make_unknown_key_error(const Section& section, const std::string& name, const Entry& entry) {
  std::vector<std::string> known;
  std::string advice;
  for (const Key& key : config_keys) {
    if (key.section == section.kind) known.emplace_back(key.name);
    if (key.name != name || !advice.empty()) continue;
    advice = entry.overridden && !std::ranges::contains(named_sections, key.section)
                 ? fmt::format("write --{}{}{}", key.section, key.section.empty() ? "" : ".", key.name)
                 : fmt::format("it belongs {}", describe_section(key.section));
  }
  if (advice.empty()) advice = suggest(name, known);
  if (entry.overridden) return {entry.where, fmt::format("unknown key {}; {}", excerpt(entry.key), advice)};
  return {entry.where,
          fmt::format("unknown key {} {}; {}", excerpt(entry.key), describe_section(section.title()), advice)};
}

// Checks the key and the size of the value, and puts the key's built-in part in lower case.
Entry validate_entry(const Section& section, Entry entry) {
  if (entry.key.size() > 2 * limits::name_length || entry.text.size() > limits::value_length) {
    throw InputError(entry.where,
                     fmt::format("{} is beyond the limit of {} characters for a name and {} for a value; shorten it",
                                 excerpt(entry.key), limits::name_length, limits::value_length));
  }
  if (!std::ranges::contains(plugin_sections, section.kind)) {
    const std::size_t start = section.kind == "boundary" ? entry.key.rfind('.') + 1 : 0;
    const std::string name = lower_case(entry.key.substr(start));
    if (find_key(section.kind, name) == nullptr) throw make_unknown_key_error(section, name, entry);
    entry.key = entry.key.substr(0, start) + name;
  }
  if (entry.text.empty()) {
    throw InputError(entry.where, fmt::format("{} has no value; give one, or leave the key out", excerpt(entry.key)));
  }
  return entry;
}

void check_name(std::string_view kind, std::string_view name, const Location& where) {
  if (name.empty()) throw InputError(where, fmt::format("a {0} needs a name; write {0}.NAME", kind));
  const auto allowed = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || !is_ascii(c); };
  if (name.size() > limits::name_length || !std::ranges::all_of(name, allowed)) {
    throw InputError(where, fmt::format("{} cannot name a {}; use up to {} letters, digits, '_' and '-'", excerpt(name),
                                        kind, limits::name_length));
  }
}

}  // namespace

const Entry* Section::find(std::string_view key) const {
  const auto found = entries.find(key);
  return found == entries.end() ? nullptr : &found->second;
}

Entry Section::get(std::string_view key) const {
  if (const Entry* entry = find(key)) return *entry;
  const Key* known = find_key(kind, key);
  if (known == nullptr || known->default_text.empty()) {
    throw InputError(where, fmt::format("'{0}' is missing; add {0} = ... {1}", key, describe_section(title())));
  }
  return {std::string(key), std::string(known->default_text), where};
}

Settings::Settings(std::string_view text, const std::filesystem::path& config, const std::vector<Override>& overrides)
    : directory_(config.parent_path()) {
  const Location whole_file{config.string()};
  Section* section = &open("", whole_file);
  read_ini(text, whole_file.file, [&](const IniLine& line) {
    if (line.is_header) {
      if (line.name.empty()) throw InputError(line.where, "the section has no name; write [SECTION]");
      section = &open(line.name, line.where);
      return;
    }
    const Entry entry = validate_entry(*section, {std::string(line.name), std::string(line.value), line.where});
    if (const auto [first, added] = section->entries.emplace(entry.key, entry); !added) {
      throw InputError(line.where, fmt::format("{} is given twice, here and on line {}; remove one", excerpt(entry.key),
                                               first->second.where.line));
    }
  });
  for (const std::string& kind : list_section_kinds()) {
    if (!std::ranges::contains(named_sections, kind)) open(kind, whole_file);
  }
  for (const Override& change : overrides) apply(change);
}

Section& Settings::open(std::string_view title, const Location& where) {
  static const std::vector<std::string> kinds = list_section_kinds();
  const std::size_t dot = std::min(title.find('.'), title.size());
  Section section{lower_case(trim(title.substr(0, dot))),
                  std::string(trim(title.substr(std::min(dot + 1, title.size())))),
                  where,
                  {}};
  if (std::ranges::contains(named_sections, section.kind)) {
    check_name(section.kind, section.name, where);
  } else if (!title.empty() && (!std::ranges::contains(kinds, section.kind) || !section.name.empty())) {
    std::vector<std::string> titles = kinds;
    for (std::string& kind : titles) kind += std::ranges::contains(named_sections, kind) ? ".NAME" : "";
    throw InputError(where, fmt::format("unknown section {}; {}", excerpt(title),
                                        suggest(title.substr(0, limits::name_length), titles)));
  }
  const auto [position, added] = index_.emplace(section.title(), sections_.size());
  if (added) sections_.push_back(std::move(section));
  return sections_[position->second];
}

void Settings::apply(const Override& change) {
  const Location where{"--" + change.key};
  if (change.value.find_first_of("\r\n") != std::string::npos) {
    throw InputError(where, "the value has a line break; write it on one line");
  }
  std::size_t dot = change.key.find('.');
  if (dot != std::string::npos && std::ranges::contains(named_sections, lower_case(change.key.substr(0, dot)))) {
    dot = change.key.rfind('.');
  }
  Section& section = open(dot == std::string::npos ? "" : change.key.substr(0, dot), where);
  const Entry entry = validate_entry(
      section, {change.key.substr(dot + 1), std::string(trim(unquote(trim(change.value)))), where, true});
  if (section.kind == "time" && (entry.key == "end" || entry.key == "steps")) {
    const std::string other = entry.key == "end" ? "steps" : "end";
    if (const Entry* conflicting = section.find(other); conflicting != nullptr && !conflicting->overridden)
      section.entries.erase(other);
  }
  section.entries.insert_or_assign(entry.key, entry);
}

std::vector<const Section*> Settings::named(std::string_view kind) const {
  std::vector<const Section*> found;
  for (const Section& section : sections_) {
    if (section.kind == kind) found.push_back(&section);
  }
  return found;
}

std::filesystem::path Settings::get_base_directory(const Entry& entry) const {
  return entry.overridden ? std::filesystem::path() : directory_;
}

std::string Settings::to_text(const std::function<std::string(const Section&, const Entry&)>& write) const {
  std::string text;
  for (const Section& section : sections_) {
    if (section.entries.empty()) continue;
    if (!section.kind.empty()) text += fmt::format("\n[{}]\n", section.title());
    for (const auto& [key, entry] : section.entries) text += fmt::format("{} = {}\n", key, write(section, entry));
  }
  return text;
}

}  // namespace halocline
