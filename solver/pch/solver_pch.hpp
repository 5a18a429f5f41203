// The precompiled header: third-party headers that most sources use. Each source still includes what it uses, since
// .ci/lint parses it without this header. GCC repeats a precompiled header's template instantiations in every source,
// so a header that few sources use, such as CL/opencl.hpp or nlohmann/json.hpp, would slow the build down here.
// It has no include guard because it is only ever the first header, and GCC rejects `#pragma once` in a main file.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// <filesystem> includes <format>, whose inline functions instantiate every standard formatter in every source, although
// this project formats with fmt. libstdc++ 16 declares these instantiations extern itself, but only in C++20 mode.
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE == 16
#include <chrono>  // also includes <format>, so it slows down other releases

namespace std::__format {
extern template _Sink_iter<char> __do_vformat_to<char, 1>(_Sink_iter<char>, string_view, format_context&);
extern template _Sink_iter<wchar_t> __do_vformat_to<wchar_t, 1>(_Sink_iter<wchar_t>, wstring_view, wformat_context&);
}  // namespace std::__format
#endif
