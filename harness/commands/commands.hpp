// The subcommands and their options. Each returns an exit status, or throws for bad input.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/subjects/options.hpp"
#include "harness/suite/options.hpp"

namespace poolprobe {

struct SuiteOptions {
  CorpusOptions corpus;
  SubjectOptions subject;
  unsigned jobs = 0;  // 0 leaves it to the number of cores
};

struct CheckOptions : SuiteOptions {
  bool fail_fast = false;
  bool no_causes = false;
  bool verbose = false;
  std::uint64_t min_passed = 0;
  std::string known_failures;
  std::string write_known_failures;
  std::string junit;
  std::string json;
  std::string html;
  std::string results;
};

inline constexpr int kFewestCaptureRuns = 10;

struct CaptureOptions : SuiteOptions {
  int runs = kFewestCaptureRuns;
  bool verify = false;
};

struct RunFileOptions {
  std::string file;
  SubjectOptions subject;
  bool trace = false;
};

struct ListOptions {
  CorpusOptions corpus;
  bool markdown = false;
};

int check_command(const CheckOptions& options);
int capture_command(const CaptureOptions& options);
int run_command(const RunFileOptions& options);
int list_command(const ListOptions& options);
int transcript_command();
int schema_command();
int traits_command();
int reference_command();

// Replaces this process with a bundled program, such as the explorer.
[[noreturn]] void become_program(const std::string& name, std::vector<std::string> arguments);

// In a catch block: prints what a command threw, and returns the exit status for it.
int report_current_exception();

}  // namespace poolprobe
