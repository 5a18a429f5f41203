// report.html: one page of plots that needs no other file and no network, and stays under 10 MB.
#pragma once

#include "io/output_directory.hpp"
#include "problem/problem.hpp"

namespace halocline {

// Call it last: the page is made from summary.json, the tables and the field files in the directory.
void write_report(const OutputDirectory& directory, const Problem& problem);

}  // namespace halocline
