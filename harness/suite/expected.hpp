// Expected files: what a JDK 17 observed, and for which meaning of the scenario.
#pragma once

#include <filesystem>
#include <string>

#include "harness/suite/corpus.hpp"

namespace poolprobe {

struct Expected {
  std::string scenario_hash;
  std::string runtime;
  Json observations;
  Json trace;  // shown, never compared
};

// Throws InputError, saying what to run, if the file is missing, damaged or stale.
Expected load_expected(const Corpus& corpus, const Entry& entry);

// Throws InputError if something is there, or behind a link there, that is no expected file.
void require_replaceable(const std::filesystem::path& file);

void save_expected(const std::filesystem::path& file, const Expected& expected);

// Reads a stored JSON object whose "format" is from 1 to `format`. Throws InputError.
Json load_versioned(const std::filesystem::path& file, int format);

}  // namespace poolprobe
