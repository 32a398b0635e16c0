// The tables that the terminal and the page share. The first row of each is its head.
#pragma once

#include <string>
#include <vector>

#include "tools/load/reports/study.hpp"

namespace poolprobe::load {

using Table = std::vector<std::vector<std::string>>;

// A column for the whole run and for each phase, with the JDK's beside it. Several if that is wide.
std::vector<Table> figure_tables(const Study& study);

// A row for each trial.
Table settings_table(const Study& study);

}  // namespace poolprobe::load
