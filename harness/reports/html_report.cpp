#include "harness/reports/report.hpp"
namespace poolprobe {
std::string html_report(const Report&) { throw std::runtime_error("--html is not built yet"); }
}  // namespace poolprobe
