#include "io/final_files.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <cmath>

#include "common/atomic_file.hpp"
#include "common/error.hpp"
#include "io/array_shape.hpp"
#include "io/step_table.hpp"

namespace halocline {
namespace {

constexpr Index cells_per_chunk = 65536;
constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                  PNG_COLOR_TYPE_RGB_ALPHA};

std::vector<double> read_doubles(const ArraySource& field, Index first, Index count, int channel) {
  std::vector<double> values(count);
  field.read(first, std::as_writable_bytes(std::span(values)), Precision::double_, channel);
  return values;
}

// As PNG stores them: a pixel's channels adjacent, with the high byte first.
std::vector<png_byte> read_samples(const ArraySource& field, Index first, Index pixels, ImageFormat format) {
  const int sample_bytes = format.bits / 8;
  const double brightest = (1 << format.bits) - 1;
  std::vector<png_byte> samples(pixels * format.channels * sample_bytes);
  for (int channel = 0; channel < format.channels; ++channel) {
    const std::vector<double> values = read_doubles(field, first, pixels, channel);
    for (Index i = 0; i < pixels; ++i) {
      const long level = std::lrint(std::clamp(values[i], 0.0, brightest));
      png_byte* const sample = &samples[(i * format.channels + channel) * sample_bytes];
      sample[0] = static_cast<png_byte>(level >> 8);
      sample[sample_bytes - 1] = static_cast<png_byte>(level);
    }
  }
  return samples;
}

struct PngEncoder {
  explicit PngEncoder(AtomicFile& file)
      : png(png_create_write_struct(PNG_LIBPNG_VER_STRING, &file, fail, [](png_structp, png_const_charp) {})),
        info(png_create_info_struct(png)) {
    if (info == nullptr) throw std::bad_alloc();
    png_set_write_fn(png, &file, append, [](png_structp) {});
  }
  PngEncoder(const PngEncoder&) = delete;
  PngEncoder& operator=(const PngEncoder&) = delete;
  ~PngEncoder() { png_destroy_write_struct(&png, &info); }

  static void append(png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<AtomicFile*>(png_get_io_ptr(png))->append({reinterpret_cast<const char*>(bytes), count});
  }

  [[noreturn]] static void fail(png_structp png, png_const_charp reason) {
    const std::string name = static_cast<AtomicFile*>(png_get_error_ptr(png))->temporary().path();
    throw SystemError(fmt::format("{}: cannot encode the image: {}; take the values from final.h5", name, reason));
  }

  png_structp png;
  png_infop info;
};

}  // namespace

void write_final_csv(const std::filesystem::path& path, const Grid& grid, const std::vector<NamedArray>& fields) {
  AtomicFile file(path);
  std::vector<std::string> names{"x"};
  for (const NamedArray& field : fields) names.push_back(field.name);
  file.append(format_csv_line(names));
  for (Index first = 0; first < grid.cells[0]; first += cells_per_chunk) {
    const Index count = std::min(cells_per_chunk, grid.cells[0] - first);
    std::vector<std::vector<double>> columns;
    for (const NamedArray& field : fields) columns.push_back(read_doubles(*field.values, first, count, 0));
    for (Index i = 0; i < count; ++i) {
      file.append(fmt::format("{}", grid.centre(0, first + i)));
      for (const std::vector<double>& column : columns) file.append(fmt::format(",{}", column[i]));
      file.append("\n");
    }
  }
  file.commit();
}

void write_final_png(const std::filesystem::path& path, const ArraySource& field, ImageFormat format) {
  const std::vector<Index> shape = field.shape();
  const Index width = shape.back();
  const Index height = value_count(shape) / width;
  AtomicFile file(path);
  const PngEncoder encoder(file);
  png_set_user_limits(encoder.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_compression_level(encoder.png, 1);  // the default level takes longer than most runs on an image
  png_set_filter(encoder.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
  png_set_IHDR(encoder.png, encoder.info, width, height, format.bits, colour_types.at(format.channels - 1),
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(encoder.png, encoder.info);
  const Index rows_per_chunk = divide_up(cells_per_chunk, width);
  for (Index top = 0; top < height; top += rows_per_chunk) {
    const Index rows = std::min(rows_per_chunk, height - top);
    const std::vector<png_byte> samples = read_samples(field, top * width, rows * width, format);
    for (Index row = 0; row < rows; ++row) png_write_row(encoder.png, &samples[row * (std::ssize(samples) / rows)]);
  }
  png_write_end(encoder.png, nullptr);
  file.commit();
}

}  // namespace halocline
