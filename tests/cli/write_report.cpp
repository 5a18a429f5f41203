// Usage: write_report CONFIG DIRECTORY. Reports on result files that a test has generated.
#include "config/problem_reader.hpp"
#include "report/report.hpp"

int main(int argc, char** argv) {
  using namespace halocline;
  if (argc != 3) return 2;
  write_report(OutputDirectory(argv[2], ExistingOutputPolicy::resume, {}), load_problem(argv[1], {}));
}
