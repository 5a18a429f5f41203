// Text files, suggestions and excerpts.
#include "common/characters.hpp"
#include "common/text.hpp"
#include "expected_error.hpp"
#include "scratch_directory.hpp"

namespace halocline {
namespace {

using namespace std::string_view_literals;

TEST_CASE("a text file reads the same however it was saved") {
  ScratchDirectory directory;
  for (const char* saved : {"a\né\n", "a\r\né\r\n", "a\ré\r", "\uFEFFa\r\né\n"}) {
    CHECK(read_text_file(directory.write("text", saved), 100) == "a\né\n");
  }
  CHECK(read_text_file(directory.write("empty", ""), 100).empty());
}

TEST_CASE("a binary file is rejected where it was named") {
  ScratchDirectory directory;
  const auto read = [](const std::filesystem::path& path) { return [=] { read_text_file(path, 8, {"a.ini", 3}); }; };
  check_rejected("a.ini:3: cannot read", read(directory.path() / "missing"));
  check_rejected("directory", read(directory.path()));
  check_rejected("UTF-16", read(directory.write("wide", "\xFF\xFEx\0"sv)));
  check_rejected("the limit is 8", read(directory.write("long", "123456789")));
}

TEST_CASE("a similar name is suggested, and otherwise all are listed") {
  const std::vector<std::string> known{"alpha", "capacity", "T"};
  CHECK(suggest("alhpa", known) == "did you mean 'alpha'?");
  CHECK(suggest("CAPACITY", known) == "did you mean 'capacity'?");
  CHECK(suggest("t", known) == "did you mean 'T'?");
  CHECK(suggest("viscosity_ratio", known) == "choose from alpha, capacity, T");
  CHECK(suggest("x", {}) == "remove it");
}

TEST_CASE("an excerpt is one short line of complete UTF-8 characters") {
  CHECK(excerpt("a\x1b[2J\nb") == "'a [2J b'");
  CHECK(excerpt("a" + repeated("é", 40)) == "'a" + repeated("é", 29) + "...'");
}

TEST_CASE("trimming and case leave accents alone") {
  CHECK(std::string(trim(" \u00A0\tvoilà\u00A0 ")) == "voilà");
  CHECK(trim(" \t").empty());
  CHECK(lower_case("ÉTAT Z") == "État z");
}

}  // namespace
}  // namespace halocline
