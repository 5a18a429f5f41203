// Arrays in .npy, HDF5 and PNG files. tests/cli/test_inputs.py reads the ones that NumPy, h5py and Pillow write.
#include <png.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "expected_error.hpp"
#include "io/array_file.hpp"
#include "io/hdf5_library.hpp"
#include "io/read_array.hpp"
#include "scratch_directory.hpp"

namespace halocline {
namespace {

using Values = std::vector<double>;
using namespace std::string_literals;

template <typename Item>
std::string bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data, bool fortran = false) {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

Values counting(Range range) {
  Values values(range.size());
  std::iota(values.begin(), values.end(), static_cast<double>(range.begin));
  return values;
}

struct Arrays : ScratchDirectory {
  auto open(const std::string& bytes, const std::string& name = "a.npy") {
    return open_array(write(name, bytes), "", {});
  }

  // Each dataset counts from 0.
  std::filesystem::path write_hdf5(const std::vector<std::pair<const char*, std::vector<hsize_t>>>& datasets) {
    std::filesystem::path file = path() / "a.h5";
    const Hdf5Id output(H5Fcreate(file.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    for (const auto& [name, shape] : datasets) {
      const Hdf5Id space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
      const Hdf5Id dataset(H5Dcreate2(*output, name, H5T_STD_I16BE, *space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
      const Values values = counting({0, H5Sget_simple_extent_npoints(*space)});
      H5Dwrite(*dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    }
    return file;
  }
};

// Three pixels wide and two high.
std::string png(png_uint_32 format, const std::string& pixels, const std::string& palette = "") {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = 3;
  image.height = 2;
  image.format = format;
  image.colormap_entries = palette.size() / 3;
  std::string bytes(1000, '\0');
  png_alloc_size_t size = bytes.size();
  REQUIRE(png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, palette.data()) != 0);
  return bytes.substr(0, size);
}

TEST_CASE_FIXTURE(Arrays, "every real and integer type of .npy is converted") {
  struct Case {
    std::string type, data;
    Values expected;
  };
  const std::vector<Case> cases{{"'|b1'", "\1\0"s, {1, 0}},
                                {"'|u1'", "\xFF\2", {255, 2}},
                                {"'|i1'", "\xFF\2", {-1, 2}},
                                {"'<u2'", "\1\2\xFF\xFF", {513, 65535}},
                                {"'>i2'", "\1\2\xFF\xFE", {258, -2}},
                                {"'<i4'", bytes_of<std::int32_t>({-7, 70000}), {-7, 70000}},
                                {"'<u8'", bytes_of<std::uint64_t>({1ULL << 63, 1}), {0x1p63, 1}},
                                {"'<f2'", "\0\xC1\1\0"s, {-2.5, 0x1p-24}},
                                {"'>f4'", "\x3F\xC0\0\0\xC0\0\0\0"s, {1.5, -2}},
                                {"'>i8'", "\0\0\0\0\0\0\1\2\0\0\0\1\0\0\0\0"s, {258, 0x1p32}},
                                {"'<f8'", bytes_of<double>({0.25, -3}), {0.25, -3}}};
  for (const Case& row : cases) {
    INFO(row.type);
    const auto array = open(npy(row.type, "(2,)", row.data));
    CHECK(read_all(*array) == row.expected);
    CHECK(std::ranges::equal(read_all<float>(*array), row.expected));
  }
}

TEST_CASE_FIXTURE(Arrays, "any range of a long .npy array can be read") {
  const auto array = open(npy("'<f8'", "(2, 50000)", bytes_of(counting({0, 100000}))), "A.NPY");
  CHECK(array->shape() == Shape{2, 50000});
  CHECK(std::ranges::equal(read_part<float>(*array, {7, 99999}), counting({7, 99999})));
  CHECK_THROWS_AS(read_part(*array, {99999, 100001}), std::out_of_range);
}

TEST_CASE_FIXTURE(Arrays, "a bad .npy file is rejected by its header, or at its first bad value") {
  check_rejections({{"", "not a whole .npy file"},
                    {"1,2,3\n4,5,6\n", "not a whole .npy file"},
                    {npy("'<f8'", "(2,)", "").substr(0, 30), "not a whole .npy file"},
                    {npy("'<f8'", "(1000000, 1000000)", "12345678"), "cut short"},
                    {npy("'<f8'", "(4294967296, 4294967296)", ""), "past the limit"},
                    {npy("'<f8'", "(-1,)", ""), "past the limit"},
                    {npy("'<f8'", "(0, 3)", ""), "empty"},
                    {npy("'<f8'", "()", "12345678"), "0 axes"},
                    {npy("'<f8'", "(1L,)", "12345678"), "the shape '(1L,)' is not a tuple of integers"},
                    {npy("'<c16'", "(1,)", ""), "complex numbers"},
                    {npy("'|O'", "(1,)", ""), "objects"},
                    {npy("[('a', '<f8')]", "(1,)", ""), "records"},
                    {npy("'<f8'", "(2, 2)", bytes_of<double>({0, 0, NAN, 0})), "index [1, 0] is NaN"},
                    {npy("'<f8'", "(2, 3)", bytes_of<double>({0, 0, 0, 0, NAN, 0}), true), "index [0, 2] is NaN"},
                    {npy("'<f2'", "(1,)", "\0\xFC"s), "infinite"}},
                   [&](const std::string& bytes) { read_all(*open(bytes)); });
  check_rejected("format is unknown", [&] { open("", "a.xlsx"); });
  check_rejected("remove ':u'", [&] { open_array(write("a.npy", ""), "u", {}); });
  check_rejected("a.ini:2: cannot read", [&] { open_array(path() / "gone.npy", "", {"a.ini", 2}); });
}

TEST_CASE_FIXTURE(Arrays, "an HDF5 dataset is found and read in any range") {
  {
    const auto array = open_array(write_hdf5({{"x", {5}}, {"speed", {3, 4, 5}}}), "", {});
    CHECK(array->shape() == Shape{3, 4, 5});
    for (const Range range : {Range{0, 60}, Range{3, 58}, Range{21, 23}}) {
      CHECK(read_part(*array, range) == counting(range));
    }
  }
  const auto file = write_hdf5({{"speed", {2}}, {"depth", {3}}});
  CHECK(read_all(*open_array(file, "/depth", {})) == counting({0, 3}));
  check_rejected("several datasets (depth, speed)", [&] { open_array(file, "", {}); });
  check_rejected("did you mean 'speed'?", [&] { open_array(file, "sped", {}); });
  check_rejected("not a whole HDF5 file", [&] { open("text", "b.h5"); });
}

TEST_CASE_FIXTURE(Arrays, "an image gives its stored values, first row first") {
  const std::string grey = png(PNG_FORMAT_GRAY, "\0\1\2\3\4\xFF"s);
  CHECK(open(grey, "a.png")->shape() == Shape{2, 3});
  CHECK(read_all(*open(grey, "a.png")) == Values{0, 1, 2, 3, 4, 255});

  const auto deep = open(png(PNG_FORMAT_LINEAR_Y, bytes_of<std::uint16_t>({0, 1, 256, 3, 4, 65535})), "a.png");
  CHECK(deep->image()->bits == 16);
  CHECK(read_all(*deep) == Values{0, 1, 256, 3, 4, 65535});

  const std::string indices = "\0\1\1\0\0\1"s;
  const auto colour = open(png(PNG_FORMAT_RGB_COLORMAP, indices, "\1\2\3\4\5\6"), "a.png");
  CHECK(colour->image()->channels == 3);
  CHECK(read_part(*colour, {1, 4}, 2) == Values{6, 6, 3});
  const auto greys = open(png(PNG_FORMAT_RGB_COLORMAP, indices, "\7\7\7\4\4\4"), "a.png");
  CHECK(greys->image()->channels == 1);
  CHECK(read_all(*greys) == Values{7, 4, 4, 7, 7, 4});

  check_rejected("cut short", [&] { open(grey.substr(0, grey.size() - 20), "a.png"); });
  check_rejected("not a whole PNG image", [&] { open("a JPEG with another name", "a.png"); });
}

}  // namespace
}  // namespace halocline
