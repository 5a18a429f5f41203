// Character classes and string helpers that do not depend on the process's locale.
#pragma once

#include <string>
#include <string_view>

namespace halocline {

inline constexpr std::string_view no_break_space = "\u00A0";
inline constexpr std::string_view minus_sign = "\u2212";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v'; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

std::string lower_case(std::string_view text);
// Returns `text` without leading and trailing blanks and no-break spaces.
std::string_view trim(std::string_view text);
// Quotes `text` for an error message, truncated to 60 bytes at a UTF-8 character boundary.
std::string excerpt(std::string_view text);

}  // namespace halocline
