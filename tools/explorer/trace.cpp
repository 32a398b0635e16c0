#include "tools/explorer/trace.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

namespace poolprobe::explorer {
namespace {

// "Pool::admit" for a function of the library, and nothing for any other.
std::string library_function_at(void* address) {
  Dl_info symbol{};
  if (dladdr(address, &symbol) == 0 || symbol.dli_sname == nullptr) return {};
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(symbol.dli_sname, nullptr, nullptr, nullptr), std::free);
  std::string_view name = demangled ? demangled.get() : "";
  name = name.substr(0, name.find_first_of("(<["));
  if (!name.starts_with("juc::") || name.find(' ') != name.npos) return {};
  name.remove_prefix(name.starts_with("juc::detail::") ? 13 : 5);
  for (const char* plumbing : {"Atomic", "platform", "Mutex", "ReentrantMutex", "Wait", "Waking",
                               "ThreadState", "ControlWord"}) {
    if (name.starts_with(plumbing)) return {};
  }
  return std::string(name);
}

std::string place_in_library() {
  std::array<void*, 32> frames{};
  const int depth = backtrace(frames.data(), static_cast<int>(frames.size()));
  for (int i = 0; i < depth; ++i) {
    if (std::string name = library_function_at(frames.at(i)); !name.empty()) return " in " + name;
  }
  return {};
}

}  // namespace

void Trace::thread_stops(const VirtualThread& thread) {
  if (thread.state == VirtualThread::kSettling) return;
  if (thread.state == VirtualThread::kEnded) return add(thread, "ends");
  const bool preempted = thread.state == VirtualThread::kRunnable;
  add(thread, (preempted ? "PREEMPTED" : "waits") + place_in_library());
}

void Trace::add(const VirtualThread& thread, std::string text) {
  names_[thread.id] = thread.name;
  rows_.push_back({thread.id, std::move(text)});
}

void Trace::time_passed(std::int64_t nanos) {
  rows_.push_back({kTimePasses, fmt::format("-- {} ms pass --", nanos / 1'000'000)});
}

std::string Trace::text() const {
  constexpr std::size_t kMostRows = 40;
  const std::size_t skipped = rows_.size() - std::min(rows_.size(), kMostRows);
  const std::vector<Row> shown(rows_.begin() + static_cast<std::ptrdiff_t>(skipped), rows_.end());
  std::map<int, std::size_t> widths;
  for (const Row& row : shown) {
    if (row.thread == kTimePasses) continue;
    widths[row.thread] =
        std::max({widths[row.thread], row.text.size(), names_.at(row.thread).size()});
  }
  const auto line = [&](auto cell) {
    std::string cells = "  ";
    for (const auto& [thread, width] : widths)
      cells += fmt::format("{:{}} | ", cell(thread), width);
    return cells.substr(0, cells.size() - 3).erase(cells.find_last_not_of(" |") + 1) + '\n';
  };
  if (widths.empty()) return {};
  std::string text = line([&](int thread) { return names_.at(thread); });
  if (skipped > 0) text += fmt::format("  -- {} earlier lines --\n", skipped);
  for (const Row& row : shown) {
    text += row.thread == kTimePasses
                ? "  " + row.text + '\n'
                : line([&](int thread) { return thread == row.thread ? row.text : ""; });
  }
  return text;
}

}  // namespace poolprobe::explorer
