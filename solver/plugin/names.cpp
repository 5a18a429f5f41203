#include "plugin/names.hpp"

#include <fmt/format.h>

#include "plugin/tokens.hpp"

#include <algorithm>

namespace halocline {
namespace {

using Kind = Declaration::Kind;

constexpr std::string_view language_words =
    "asm auto break case const continue default defined do else enum extern for goto if inline register restrict "
    "return signed sizeof static struct switch typedef typeof union unsigned void volatile while true false NULL "
    "local global constant private generic kernel read_only write_only read_write uniform pipe vec_step complex "
    "imaginary size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t queue_t clk_event_t ndrange_t reserve_id_t "
    "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image2d_depth_t image2d_array_depth_t "
    "image3d_t";

constexpr std::string_view scalar_types = "bool char uchar short ushort int uint long ulong half float double quad";

constexpr std::string_view api_words =
    "real DIMS RADIUS CELL HERE x y z t dt dx dy dz stage at along laplacian unit_laplacian spacing varies next ddt "
    "source pi inf";

constexpr std::string_view inexact_builtins =
    "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh cospi cross degrees distance "
    "dot erf erfc exp exp10 exp2 expm1 fast_distance fast_length fast_normalize hypot length lgamma lgamma_r log "
    "log10 log1p log2 mad mix normalize pow pown powr radians rootn rsqrt sin sincos sinh sinpi smoothstep tan tanh "
    "tanpi tgamma";

bool is_type_name(std::string_view name) {
  const std::string_view scalar = name.substr(0, name.find_first_of("0123456789"));
  return is_listed(scalar, scalar_types) && (scalar == name || is_listed(name.substr(scalar.size()), "2 3 4 8 16"));
}

// Why `name` cannot be declared; empty if it can.
std::string get_reservation_reason(std::string_view name, Kind kind) {
  if (is_listed(name, language_words) || is_type_name(name)) return "by OpenCL C";
  if (is_listed(name, api_words)) return "by the plugin API";
  for (const std::string_view prefix : {"hc_", "HC_", "cl_", "CL_", "CLK_", "_"}) {
    if (name.starts_with(prefix)) return fmt::format("like every name that starts with {}", prefix);
  }
  if (is_diagnostic(kind) && is_listed(name, "step time energy")) return "for a column of diagnostics.csv";
  if ((kind == Kind::field || kind == Kind::output) && name == "state") return "for a group in the result files";
  return "";
}

void add_name(DeclaredNames& names, const std::string& name, const Declaration& declaration) {
  if (const std::string why = get_reservation_reason(name, declaration.kind); !why.empty()) {
    throw InputError(declaration.where, fmt::format("the name '{}' is reserved {}; choose another", name, why));
  }
  const auto [entry, is_new] = names.emplace(name, &declaration);
  if (is_new) return;
  const Declaration& first = *entry->second;
  throw InputError(declaration.where,
                   fmt::format("the name '{}' is already taken by {} '{}' at {}:{}; rename one of them", name,
                               get_keyword(first.kind), first.name, first.where.file, first.where.line));
}

}  // namespace

DeclaredNames index_declarations(const std::vector<Declaration>& declarations) {
  DeclaredNames names;
  for (const Declaration& declaration : declarations) {
    add_name(names, declaration.name, declaration);
    if (declaration.kind != Kind::vector) continue;
    for (const char* axis : {"_x", "_y", "_z"}) add_name(names, declaration.name + axis, declaration);
  }
  return names;
}

bool is_stored(Kind kind) { return kind == Kind::field || kind == Kind::vector || kind == Kind::state; }

bool is_diagnostic(Kind kind) { return kind == Kind::sum || kind == Kind::min || kind == Kind::max; }

std::string_view get_keyword(Kind kind) {
  return std::ranges::find(declaration_keywords, kind, &DeclarationKeyword::kind)->keyword;
}

bool is_inexact_builtin(std::string_view name) {
  for (const std::string_view prefix : {"native_", "half_"}) {
    if (!name.starts_with(prefix)) continue;
    name.remove_prefix(prefix.size());
    if (is_listed(name, "divide recip sqrt")) return true;
  }
  return is_listed(name, inexact_builtins);
}

}  // namespace halocline
