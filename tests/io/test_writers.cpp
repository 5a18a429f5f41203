// The files of an output directory, each by itself.
#include <doctest/doctest.h>

#include <sstream>

#include "expected_error.hpp"
#include "io/array_file.hpp"
#include "io/field_file.hpp"
#include "io/final_files.hpp"
#include "io/output_directory.hpp"
#include "io/read_array.hpp"
#include "io/step_table.hpp"
#include "io/xdmf_index.hpp"
#include "scratch_directory.hpp"

namespace halocline {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

std::string content(const fs::path& path) { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); }

Index file_count(const ScratchDirectory& scratch) { return std::distance(fs::directory_iterator(scratch.path()), {}); }

FieldLayout plane(int channels) {
  return {.grid = {.dims = 2, .cells = {3, 2, 1}}, .channels = channels, .fields = {"u"}};
}

void write_values(FieldFileWriter& file, const std::string& name, int channel, Index first,
                  const std::vector<double>& values) {
  file.write(name, channel, first, std::as_bytes(std::span(values)));
}

TEST_CASE("a file replaces the earlier one only when it is committed") {
  ScratchDirectory scratch;
  const fs::path path = scratch.write("summary.json", "old");
  AtomicFile(path).append(repeated("abandoned", 200'000));
  CHECK(content(path) == "old");
  CHECK(file_count(scratch) == 1);
  write_file(path, "new");
  CHECK(content(path) == "new");
  CHECK(file_count(scratch) == 1);
}

TEST_CASE("a stale temporary link to a result file is not written through") {
  ScratchDirectory scratch;
  const fs::path snapshot = scratch.write("snapshot-000001.h5", "good");
  fs::create_hard_link(snapshot, scratch.path() / "final.h5.partial");
  write_file(scratch.path() / "final.h5", "other");
  CHECK(content(snapshot) == "good");
  link_or_copy(snapshot, scratch.path() / "final.h5");
  link_or_copy(snapshot, scratch.path() / "final.h5");
  CHECK(content(scratch.path() / "final.h5") == "good");
  CHECK(file_count(scratch) == 2);
}

TEST_CASE("a field file accepts chunks in any order and reads back unchanged") {
  const ScratchDirectory scratch;
  const fs::path path = scratch.path() / "final.h5";
  const Index step = (Index{1} << 53) + 1;
  FieldFileWriter writer(
      path, plane(1), step, 0.1,
      {{"old"}, {{"u", "u"}}, {{"dt", 1.0 / 3}}, {{"run.config", "größe = 1\n"}, {"run.empty", ""}}});
  write_values(writer, "u", 0, 4, {5, 6});
  write_values(writer, "state/old", 0, 0, {-1, -2, -3, -4, -5, -6});
  CHECK_THROWS_AS(writer.commit(), std::logic_error);
  CHECK_THROWS_AS(write_values(writer, "u", 0, 5, {0, 0}), std::out_of_range);
  CHECK(!fs::exists(path));
  write_values(writer, "u", 0, 0, {1, 2, 3, 4});
  writer.commit();

  const FieldFileReader reader(path);
  CHECK(reader.step() == step);
  CHECK(reader.time() == 0.1);
  CHECK(reader.number("dt") == 1.0 / 3);
  CHECK(reader.text("run.config") == "größe = 1\n");
  CHECK(reader.text("run.empty").empty());
  CHECK(reader.array("u")->shape() == Shape{2, 3});
  CHECK(read_all(*reader.array("state/u")) == std::vector<double>{1, 2, 3, 4, 5, 6});
  CHECK(read_all(*reader.array("state/old")) == std::vector<double>{-1, -2, -3, -4, -5, -6});
  CHECK(read_all(*reader.array("x")) == std::vector{0.5, 1.5, 2.5});
  check_rejected("no readable 'cfl'", [&] { return reader.number("cfl"); });

  fs::resize_file(path, fs::file_size(path) - 1);
  check_rejected("not a whole HDF5 file", [&] { FieldFileReader{path}; });
}

TEST_CASE("an image is rounded and clamped, channel by channel") {
  const ScratchDirectory scratch;
  FieldFileWriter writer(scratch.path() / "final.h5", plane(2), 0, 0);
  write_values(writer, "u", 1, 0, {6, 5, 4, 3, 2, 1});
  write_values(writer, "u", 0, 0, {-3, 0.4, 0.6, 255, 256.2, 1e9});
  writer.commit();
  for (const int bits : {8, 16}) {
    const fs::path path = scratch.path() / "final.png";
    write_final_png(path, *FieldFileReader(scratch.path() / "final.h5").array("u"), {2, bits});
    const auto image = open_array(path, "", {});
    CHECK(read_all(*image, 0) ==
          (bits == 8 ? std::vector<double>{0, 0, 1, 255, 255, 255} : std::vector<double>{0, 0, 1, 255, 256, 65535}));
    CHECK(read_all(*image, 1) == std::vector<double>{6, 5, 4, 3, 2, 1});
  }
}

TEST_CASE("text stays text in a table, and numbers stay numbers") {
  CHECK(format_csv_line({"a", "b,c", "say \"x\"", "=1+A1", "-2.5e-3", ""}) ==
        "a,\"b,c\",\"say \"\"x\"\"\",'=1+A1,-2.5e-3,\n");
}

TEST_CASE("a resumed table keeps the whole rows up to the checkpoint, once") {
  ScratchDirectory scratch;
  const auto resumed = [&](std::string_view stored, Index through) {
    const fs::path path = scratch.write("probes.csv", stored);
    StepTable::require_columns(path, {"u"});
    StepTable table(path, {"u"}, through);
    table.add(2, 0.5, std::vector{0.1 + 0.2});
    table.flush();
    return content(path);
  };
  const std::string added = "2,0.5,0.30000000000000004\n";
  CHECK(resumed("step,time,u\n1,0,7\n2,0,8\n3,0,9\n", 2) == "step,time,u\n1,0,7\n2,0,8\n");
  CHECK(resumed("step,time,u\n1,0,7\n2,0,8", 2) == "step,time,u\n1,0,7\n" + added);
  CHECK(resumed("step,ti", 2) == "step,time,u\n" + added);
  check_rejected("other columns", [&] { resumed("step,time,u,v\n", 2); });
}

TEST_CASE("a long XDMF index lags by a small fraction and is complete after a flush") {
  const ScratchDirectory scratch;
  const fs::path path = scratch.path() / "fields.xdmf";
  XdmfIndex index(path, plane(1));
  for (Index number = 0; number < 130; ++number) index.add(format_snapshot_name(number), static_cast<double>(number));
  CHECK(content(path).find(format_snapshot_name(120)) != std::string::npos);
  index.flush();
  CHECK(content(path).find(format_snapshot_name(129)) != std::string::npos);
}

TEST_CASE("an output directory distinguishes result files from other files") {
  ScratchDirectory scratch;
  for (const char* name : {"snapshot-1000000.h5", "snapshot-999999.h5", "final.h5", "snapshot-1.h5", "snapshot-mine.h5",
                           "snapshot-000001.h5.bak", "notes.partial", "final.h5.partial"}) {
    scratch.write(name, "");
  }
  check_rejected("already holds a run", [&] { OutputDirectory(scratch.path(), ExistingOutputPolicy::reject, {}); });
  check_rejected("would also replace it", [&] {
    OutputDirectory(scratch.path(), ExistingOutputPolicy::overwrite, {scratch.path() / "." / "final.h5"});
  });

  const OutputDirectory directory(scratch.path(), ExistingOutputPolicy::overwrite, {});
  CHECK(directory.results() == Names{"final.h5", "snapshot-999999.h5", "snapshot-1000000.h5"});
  CHECK(file_count(scratch) == 9);  // with the lock file
  directory.remove_temporaries();
  CHECK(file_count(scratch) == 8);
  CHECK(fs::exists(directory / "notes.partial"));
  check_rejected("another run is writing", [&] { OutputDirectory(scratch.path(), ExistingOutputPolicy::resume, {}); });
}

}  // namespace
}  // namespace halocline
