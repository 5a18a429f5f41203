#include "io/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <utility>

#include "common/characters.hpp"
#include "common/error.hpp"
#include "common/unaligned.hpp"

namespace halocline {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr Index max_header_bytes = 65535;
constexpr Index items_per_chunk = 32768;  // a chunk is checked while it is still in cache

// std::float16_t is this type, but libstdc++ does not declare that name for Clang, which builds the fuzzers.
using Float16 = _Float16;

struct ItemType {
  char kind;
  Index bytes;
  void (*convert)(const std::byte* items, std::span<std::byte> values, Precision precision);
};

template <typename Item>
constexpr ItemType item_type(char kind) {
  return {kind, sizeof(Item), [](const std::byte* items, std::span<std::byte> values, Precision precision) {
            fill_reals(values, precision, [items](std::size_t i) { return load_item<Item>(items, i); });
          }};
}

constexpr std::array item_types{
    item_type<std::uint8_t>('b'),  item_type<std::uint8_t>('u'),  item_type<std::uint16_t>('u'),
    item_type<std::uint32_t>('u'), item_type<std::uint64_t>('u'), item_type<std::int8_t>('i'),
    item_type<std::int16_t>('i'),  item_type<std::int32_t>('i'),  item_type<std::int64_t>('i'),
    item_type<Float16>('f'),       item_type<float>('f'),         item_type<double>('f'),
    item_type<long double>('f')};

template <typename Bits>
void swap_each(std::span<std::byte> items) {
  for (std::size_t i = 0; i < items.size() / sizeof(Bits); ++i) {
    const Bits swapped = std::byteswap(load_item<Bits>(items.data(), i));
    std::memcpy(&items[i * sizeof(Bits)], &swapped, sizeof(Bits));
  }
}

void swap_bytes(std::span<std::byte> items, Index item_bytes) {
  if (item_bytes == sizeof(std::uint32_t)) return swap_each<std::uint32_t>(items);
  if (item_bytes == sizeof(std::uint64_t)) return swap_each<std::uint64_t>(items);
  for (Index i = 0; i < std::ssize(items); i += item_bytes) std::ranges::reverse(items.subspan(i, item_bytes));
}

struct Header {
  ItemType type{};
  bool swapped = false;
  bool fortran_order = false;
  Shape shape;
  Index data_offset = 0;
};

InputError make_corrupt_file_error(const std::string& file) {
  return {{file}, "this is not a whole .npy file; save the array again with numpy.save"};
}

// What follows 'key': in the header, which is a Python dictionary.
std::string_view find_header_value(std::string_view header, std::string_view key, const std::string& file) {
  const std::size_t value = header.find_first_not_of(": ", header.find(':', header.find(key)));
  if (value == std::string_view::npos) throw make_corrupt_file_error(file);
  return header.substr(value);
}

Shape parse_shape(std::string_view text, const std::string& file) {
  const std::size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos) throw make_corrupt_file_error(file);
  Shape shape;
  for (std::size_t i = 1; (i = text.find_first_not_of(", ", i)) < end;) {
    const auto [next, error] = std::from_chars(&text[i], &text[end], shape.emplace_back());
    if (error != std::errc{}) {
      throw InputError({file},
                       fmt::format("the shape {} is not a tuple of integers; save the array again with numpy.save",
                                   excerpt(text.substr(0, end + 1))));
    }
    i = next - text.data();
  }
  check_shape(shape, file);
  return shape;
}

// `text` starts with a quoted type such as '<f8'.
void parse_type(std::string_view text, const std::string& file, Header& header) {
  const std::string_view name = text.substr(1, text.find(text.front(), 1) - 1);
  const auto* const type = std::ranges::find_if(item_types, [&](const ItemType& known) {
    return name.find_first_of("<>|=") == 0 && name.substr(1) == known.kind + std::to_string(known.bytes);
  });
  if (type == item_types.end()) {
    throw InputError({file},
                     "the array holds complex numbers, text, records or objects; save real numbers or integers");
  }
  header.type = *type;
  header.swapped = name.front() == (std::endian::native == std::endian::little ? '>' : '<');
}

Header read_header(const ReadBytes& read, Index size, const std::string& file) {
  Header header;
  const auto next_text = [&](Index length) {
    if (length > max_header_bytes || length > size - header.data_offset) throw make_corrupt_file_error(file);
    std::string text(length, '\0');
    read(header.data_offset, std::as_writable_bytes(std::span(text)));
    header.data_offset += length;
    return text;
  };
  if (next_text(std::ssize(magic)) != magic) throw make_corrupt_file_error(file);
  const char version = next_text(2).front();
  if (version < 1 || version > 3) throw make_corrupt_file_error(file);
  Index length = 0;
  for (int shift = 0; const char byte : next_text(version == 1 ? 2 : 4)) {
    length |= Index{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }

  const std::string text = next_text(length);
  parse_type(find_header_value(text, "descr", file), file, header);
  const std::string_view order = find_header_value(text, "fortran_order", file);
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False")) throw make_corrupt_file_error(file);
  header.shape = parse_shape(find_header_value(text, "shape", file), file);

  const Index needed = header.data_offset + value_count(header.shape) * header.type.bytes;
  if (needed > size) {
    throw InputError({file}, fmt::format("the shape ({}) needs {} bytes but the file is cut short at {}; save it again",
                                         fmt::join(header.shape, ", "), needed, size));
  }
  return header;
}

class NpyArray : public ArraySource {
 public:
  NpyArray(Header header, ReadBytes read, std::string file)
      : header_(std::move(header)), read_(std::move(read)), file_(std::move(file)) {}

  [[nodiscard]] Shape shape() const override { return header_.shape; }
  [[nodiscard]] bool is_fortran_order() const override { return header_.fortran_order; }

  void read(Index first, std::span<std::byte> values, Precision precision, int /*channel*/) const override {
    const Range range = get_covered_range(header_.shape, first, values.size(), precision);
    const auto real_bytes = static_cast<Index>(bytes_per_real(precision));
    const ItemType& type = header_.type;
    const bool same_type = type.kind == 'f' && type.bytes == real_bytes;
    std::vector<std::byte> scratch(same_type ? 0 : std::min(range.size(), items_per_chunk) * type.bytes);
    for (Index begin = first; begin < range.end; begin += items_per_chunk) {
      const Index count = std::min(items_per_chunk, range.end - begin);
      const auto chunk = values.subspan((begin - first) * real_bytes, count * real_bytes);
      const auto items = same_type ? chunk : std::span(scratch).first(count * type.bytes);
      read_(header_.data_offset + begin * type.bytes, items);
      if (header_.swapped) swap_bytes(items, type.bytes);
      if (!same_type) type.convert(items.data(), chunk, precision);
      require_finite(chunk, precision, begin, header_.shape, file_, header_.fortran_order);
    }
  }

 private:
  Header header_;
  ReadBytes read_;
  std::string file_;
};

}  // namespace

std::shared_ptr<const ArraySource> open_npy(const ReadBytes& read, Index size, const std::string& file) {
  return std::make_shared<NpyArray>(read_header(read, size, file), read, file);
}

}  // namespace halocline
