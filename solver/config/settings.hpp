// A config and its overrides as sections of known keys, with the values still as text.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"
#include "config/problem_reader.hpp"

namespace halocline {

struct Entry {
  std::string key;
  std::string text;
  Location where;
  bool overridden = false;  // its paths are relative to the working directory
};

struct Section {
  std::string kind;  // "grid" or "probe"; empty above the first header
  std::string name;  // the NAME of [probe.NAME]
  Location where;
  std::map<std::string, Entry, std::less<>> entries;

  // Null if the key is not given.
  [[nodiscard]] const Entry* find(std::string_view key) const;
  // Returns the given entry, or else the key's default. Throws InputError if there is neither.
  [[nodiscard]] Entry get(std::string_view key) const;
  [[nodiscard]] std::string title() const { return name.empty() ? kind : kind + "." + name; }
};

class Settings {
 public:
  Settings(std::string_view text, const std::filesystem::path& config, const std::vector<Override>& overrides);

  // Returns a section that occurs at most once. It is empty if the config omits it.
  [[nodiscard]] const Section& operator[](const std::string& kind) const { return sections_[index_.at(kind)]; }
  // The sections [KIND.NAME], in the order written.
  [[nodiscard]] std::vector<const Section*> named(std::string_view kind) const;
  // The directory that the entry's paths are relative to.
  [[nodiscard]] std::filesystem::path get_base_directory(const Entry& entry) const;

  // Returns the settings as config text, with each value formatted by `write`.
  [[nodiscard]] std::string to_text(const std::function<std::string(const Section&, const Entry&)>& write) const;

 private:
  Section& open(std::string_view title, const Location& where);
  void apply(const Override& change);

  std::filesystem::path directory_;
  std::vector<Section> sections_;
  std::map<std::string, std::size_t> index_;  // by title
};

}  // namespace halocline
