#include "common/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <numeric>

#include "common/characters.hpp"

namespace halocline {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char character : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (character == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::uintmax_t max_bytes, const Location& named_at) {
  const auto reject = [&](const std::string& why) {
    return InputError(named_at, fmt::format("cannot read '{}': {}", path.string(), why));
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw reject(error.message() + "; check the path");
  if (size > max_bytes) throw reject(fmt::format("it has {} bytes and the limit is {}; shorten it", size, max_bytes));

  std::string text(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
    throw reject("it is not readable; check its permissions");
  }
  if (text.contains('\0')) throw reject("it is binary or UTF-16; save it as UTF-8 text");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  boost::algorithm::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string suggest(std::string_view unknown, const std::vector<std::string>& known) {
  if (known.empty()) return "remove it";
  const auto distance = [&](const std::string& name) { return edit_distance(lower_case(unknown), lower_case(name)); };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (2 * distance(nearest) <= std::max(unknown.size(), nearest.size())) {
    return fmt::format("did you mean '{}'?", nearest);
  }
  return fmt::format("choose from {}", fmt::join(known, ", "));
}

}  // namespace halocline
