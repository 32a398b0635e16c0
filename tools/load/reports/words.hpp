// Numbers and settings, as the reports write them.
#pragma once

#include <string>
#include <vector>

#include "model/load.hpp"

namespace poolprobe::load {

// "1,234,567".
std::string grouped(std::int64_t number);
// To three digits, or to a whole number, and never in powers of ten: "0.0123", "50", "1,235".
std::string figure(double number);
std::string percent_text(double percent);
// "12 ms", "3.5 s", "12 min", ...
std::string time_text(double seconds);
std::string bytes_text(double bytes);

std::string value_text(const LoadSetting& setting);
// "core=8 capacity=24".
std::string settings_text(const std::vector<LoadSetting>& settings);
// "12 threads, array queue of 24, policy abort, db 8".
std::string pool_text(const Load& load);

}  // namespace poolprobe::load
