// A hash of text that is stable across processes and releases. Checkpoints store it, so its definition is fixed.
#pragma once

#include <string>
#include <string_view>

namespace halocline {

// Returns the 64-bit XXH3 hash of `text` as 16 hexadecimal digits.
std::string digest_text(std::string_view text);

}  // namespace halocline
