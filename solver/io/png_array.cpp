#include "io/png_array.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <utility>

#include "common/error.hpp"

namespace halocline {
namespace {

constexpr Index max_deflate_ratio = 1032;

struct Image {
  Shape shape;
  ImageFormat format;
  std::vector<png_byte> samples;  // a pixel's channels are adjacent, with the high byte first
};

class PngDecoder {
 public:
  PngDecoder(ReadBytes read, Index size, std::string file)
      : read_(std::move(read)),
        size_(size),
        file_(std::move(file)),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Image decode() {
    png_set_read_fn(png_, this, supply);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png_, info_);
    const Index height = png_get_image_height(png_, info_);
    const Index width = png_get_image_width(png_, info_);
    if (width * height > max_image_pixels) {
      throw InputError({file_},
                       fmt::format("{} x {} pixels is past the limit of 2^30; use a .npy or .h5 file", width, height));
    }
    if (height * row_bytes() > max_deflate_ratio * size_) fail(png_, "it is too short for its width and height");

    const int colour_type = png_get_color_type(png_, info_);
    const bool greys = colour_type == PNG_COLOR_TYPE_PALETTE && palette_is_grey();
    if (colour_type == PNG_COLOR_TYPE_PALETTE) png_set_palette_to_rgb(png_);
    if (colour_type == PNG_COLOR_TYPE_GRAY) png_set_expand_gray_1_2_4_to_8(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);

    Image image{{height, width},
                {png_get_channels(png_, info_), png_get_bit_depth(png_, info_)},
                std::vector<png_byte>(height * row_bytes())};
    for (Index row = 0; row < passes * height; ++row) {
      png_read_row(png_, &image.samples[row % height * row_bytes()], nullptr);
    }
    png_read_end(png_, nullptr);
    if (greys) drop_green_and_blue(image);
    return image;
  }

 private:
  [[noreturn]] static void fail(png_structp png, png_const_charp reason) {
    throw InputError({static_cast<PngDecoder*>(png_get_error_ptr(png))->file_},
                     fmt::format("this is not a whole PNG image ({}); save it again as PNG", reason));
  }

  static void supply(png_structp png, png_bytep bytes, std::size_t count) {
    auto& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
    if (std::cmp_greater(count, self.size_ - self.offset_)) fail(png, "it is cut short");
    self.read_(self.offset_, std::as_writable_bytes(std::span(bytes, count)));
    self.offset_ += static_cast<Index>(count);
  }

  static void drop_green_and_blue(Image& image) {
    const auto stride = static_cast<std::size_t>(image.format.channels);
    std::size_t kept = 0;
    for (std::size_t pixel = 0; pixel < image.samples.size(); pixel += stride) {
      image.samples[kept++] = image.samples[pixel];
      if (stride == 4) image.samples[kept++] = image.samples[pixel + 3];
    }
    image.samples.resize(kept);
    image.samples.shrink_to_fit();
    image.format.channels -= 2;
  }

  [[nodiscard]] Index row_bytes() const { return static_cast<Index>(png_get_rowbytes(png_, info_)); }

  [[nodiscard]] bool palette_is_grey() const {
    png_colorp colours = nullptr;
    int count = 0;
    png_get_PLTE(png_, info_, &colours, &count);
    return std::all_of(colours, colours + count, [](png_color c) { return c.red == c.green && c.green == c.blue; });
  }

  ReadBytes read_;
  Index size_;
  Index offset_ = 0;
  std::string file_;
  png_structp png_;
  png_infop info_;
};

class PngArray : public ArraySource {
 public:
  explicit PngArray(Image image) : image_(std::move(image)) {}

  [[nodiscard]] Shape shape() const override { return image_.shape; }
  [[nodiscard]] std::optional<ImageFormat> image() const override { return image_.format; }

  void read(Index first, std::span<std::byte> values, Precision precision, int channel) const override {
    const Range range = get_covered_range(image_.shape, first, values.size(), precision);
    const Index channels = image_.format.channels;
    if (channels == 1) channel = 0;  // a grey image serves every channel of a colour run, as other arrays do
    if (channel < 0 || channel >= channels)
      throw std::out_of_range(fmt::format("the image has no channel {}", channel));
    const Index sample_bytes = image_.format.bits / 8;
    const png_byte* const samples = image_.samples.data() + (range.begin * channels + channel) * sample_bytes;
    fill_reals(values, precision, [=](std::size_t i) {
      const png_byte* const sample = samples + i * channels * sample_bytes;
      return sample_bytes == 1 ? sample[0] : sample[0] * 256 + sample[1];
    });
  }

 private:
  Image image_;
};

}  // namespace

std::shared_ptr<const ArraySource> open_png(const ReadBytes& read, Index size, const std::string& file) {
  return std::make_shared<PngArray>(PngDecoder(read, size, file).decode());
}

}  // namespace halocline
