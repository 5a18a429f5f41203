// The names that OpenCL C and the cell API have taken, and those that a plugin declares.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "problem/plugin.hpp"

namespace halocline {

constexpr std::string_view neighbour_readers = "at along laplacian unit_laplacian";

// Declarations by every name that code can use for them: a vector is also there as each of its components.
using DeclaredNames = std::map<std::string, const Declaration*, std::less<>>;

// Rejects a name that is reserved or declared twice.
DeclaredNames index_declarations(const std::vector<Declaration>& declarations);

bool is_stored(Declaration::Kind kind);
bool is_diagnostic(Declaration::Kind kind);

struct DeclarationKeyword {
  std::string_view keyword;
  Declaration::Kind kind;
};

// The directives that declare a name, one for each Declaration::Kind.
inline constexpr auto declaration_keywords = std::to_array<DeclarationKeyword>({
    {"field", Declaration::Kind::field},
    {"vector", Declaration::Kind::vector},
    {"state", Declaration::Kind::state},
    {"output", Declaration::Kind::output},
    {"parameter", Declaration::Kind::parameter},
    {"option", Declaration::Kind::option},
    {"mask", Declaration::Kind::mask},
    {"sum", Declaration::Kind::sum},
    {"min", Declaration::Kind::min},
    {"max", Declaration::Kind::max},
});

std::string_view get_keyword(Declaration::Kind kind);

// True for a built-in function whose last bits the OpenCL specification leaves to the vendor.
bool is_inexact_builtin(std::string_view name);

}  // namespace halocline
