// CSV tables as arrays and as signals.
#include <cmath>

#include "expected_error.hpp"
#include "io/array_file.hpp"
#include "io/read_array.hpp"
#include "io/signal_file.hpp"
#include "problem/signal.hpp"
#include "scratch_directory.hpp"

namespace halocline {
namespace {

using Values = std::vector<double>;

struct Tables : ScratchDirectory {
  auto open(const std::string& text, const std::string& column = "") {
    return open_array(write("a.csv", text), column, {});
  }
  Signal signal(const std::string& text) { return read_signal(write("a.csv", text), {}); }
};

TEST_CASE_FIXTURE(Tables, "a table as people save it gives the clean result") {
  for (const std::string saved : {
           "1.5,2,-3\n4,0.005,6\n",
           "\uFEFF1.5,2,-3\r\n4,0.005,6",
           "Run 7 of 2020\n\na,b,c\n1.5, 2, -3\n\n4, 5e-3, +6\n,,\n",
           "# a comment\n% another\n  1.5   2  \u22123  # and another\n  4  5D-03  6\n",
           "a\tb\tc\n1.5\t2\t-3\n4\t.005\t6\n",
           "1,5\t2\t-3\n4\t0,005\t6\n",
           "sep=;\na;b;c\n1,5;2;-3\n4;0,005;6;\n",
           "\"a\",\"b\",\"c\"\n\"1,5\",\"2\",\"-3\"\n\"4\",\"0,005\",\"6\"\n",
           "1.5|2|-3\n4|0.005|6\n",
           ",,,\n,1.5,2,-3\n,4,0.005,6\n",
           ",0,1,2\n0,1.5,2,-3\n1,4,0.005,6\n",
           "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,2,-3\n\"2\",4,0.005,6\n",
       }) {
    INFO(saved);
    const auto array = open(saved);
    CHECK(array->shape() == Shape{2, 3});
    CHECK(read_all(*array) == Values{1.5, 2, -3, 4, 0.005, 6});
  }
}

TEST_CASE_FIXTURE(Tables, "one row, one column or a named column is 1D") {
  for (const std::string saved : {"0.5,1,2", "Run 7\n0.5\n1\n2", "u;\n0,5;\n1,0;\n2,0;", ",0\n0,0.5\n1,1\n2,2"}) {
    INFO(saved);
    CHECK(open(saved)->shape() == Shape{3});
    CHECK(read_all(*open(saved)) == Values{0.5, 1, 2});
  }
  CHECK(read_all(*open("x,u,v\n1,2,3\n4,5,6", "u")) == Values{2, 5});
  CHECK(read_all(*open(",0,1,2\n,3,4,5")) == Values{0, 1, 2, 3, 4, 5});
  check_rejected("did you mean 'u'?", [&] { open("x,u\n1,2", "U"); });
  check_rejected("add a header", [&] { open("1,2,3", "u"); });
}

TEST_CASE_FIXTURE(Tables, "an ambiguous or damaged table is rejected at its line") {
  check_rejections({{"", "no row of numbers"},
                    {"1,2,3\n4,5\n7,8,9", "a.csv:2: this row has 2 values"},
                    {"1,2,3\n4,,6", "a.csv:2: column 2 is empty"},
                    {"1\nNaN\n3", "a.csv:2: column 1 holds 'NaN', which is not a finite number"},
                    {"#N/A\n2\n3", "a.csv:1: column 1 holds '#N/A'"},
                    {"1\n1e999", "not a finite number"},
                    {"1,2o,3\n4,5,6", "a.csv:1: column 2 holds '2o'"},
                    {"u\nabout 1.5\n2", "a.csv:2:"},
                    {"1.5 m\n2", "a.csv:1:"},
                    {"<0.1\n2", "a.csv:1:"},
                    {"１．５\n2", "a.csv:1:"},
                    {"u\n\"\"\n2", "a.csv:2:"},
                    {"1\n\"\"\n2", "a.csv:2: column 1 is empty"},
                    {"t,u\n,0\n1,2", "a.csv:3:"},
                    {"1.5\n2.5\ntotal", "a.csv:3:"},
                    {"1;2;3\n4,5,6", "a.csv:1:"},
                    {"1,5\n2,5", "two integers or one number"},
                    {"1.234;5\n6;7.000", "thousands separator"},
                    {"\"1,234\",5,6", "thousands separator"},
                    {"1.5;2,5", "one decimal mark"},
                    {"x,u\n0.5,1\n1.5,2", "name the column of values"},
                    {",u\n0.5,1\n0.7,2", "name the column of values"}},
                   [&](const std::string& text) { open(text); });
  check_rejected("[1] is infinite or too large for float", [&] { read_all<float>(*open("1\n1e39")); });
}

TEST_CASE_FIXTURE(Tables, "a signal is interpolated between its samples, and zero outside them") {
  for (const std::string saved : {"1,2\n3,6\n4,5", "value;Time (s)\n2;1\n6;3,0\n5;4"}) {
    const Signal pulse = signal(saved);
    CHECK(Values{pulse.at(0.9), pulse.at(1), pulse.at(2), pulse.at(3.5), pulse.at(4), pulse.at(4.1)} ==
          Values{0, 2, 4, 5.5, 5, 0});
    CHECK(pulse.at(std::nextafter(4.0, 5.0)) == 5);
  }
  check_rejections({{"1\n2", "give two columns"}, {"0,1", "at least two rows"}, {"0,1\n2,1\n2,3", "a.csv:3: the time"}},
                   [&](const std::string& text) { signal(text); });
}

}  // namespace
}  // namespace halocline
