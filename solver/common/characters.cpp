#include "common/characters.hpp"

#include <algorithm>

namespace halocline {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  const auto is_continuation_byte = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; };
  const auto is_control = [](char c) { return is_ascii(c) && c < ' '; };
  while (length > 0 && length < text.size() && is_continuation_byte(text[length])) --length;
  std::string result(text.substr(0, length));
  std::ranges::replace_if(result, is_control, ' ');
  return "'" + result + (length < text.size() ? "...'" : "'");
}

}  // namespace halocline
