// The functions of poolprobe.h. They check their arguments, and let no exception out.
#include <cstdio>

#include "c/foreign_pool.hpp"
#include "c/handles.hpp"
#include "runner/traits.hpp"

namespace poolprobe::foreign {
namespace {

// A shell's status for a command that cannot be run, which ends the whole check.
constexpr int kCannotRun = 126;

template <class Action>
auto guarded(Action action) {
  try {
    return action();
  } catch (const std::exception& error) {
    misuse(error.what());
  }
}

template <class Pointer>
Pointer required(Pointer pointer, const char* what) {
  if (pointer == nullptr) misuse(std::string(what) + " is NULL");
  return pointer;
}

const Values& or_empty(const Values* values) {
  static const auto* const empty = new Values;  // a subject's threads may outlive main()
  return values != nullptr ? *values : *empty;
}

runner::SubjectOptions options_in(const Values& values, poolprobe_handler handler, void* data) {
  runner::SubjectOptions options;
  for (const auto& [key, list] : values.lists) {
    if (key == "quiet_period_ms") {
      options.quiet_period = std::chrono::milliseconds(values.integer(key));
    } else if (key == "has_global_lock") {
      if (values.integer(key) == 0) continue;
      options.pass_global_lock = [handler, data] {
        Values reply;
        handler(data, "ping", &or_empty(nullptr), &reply);
      };
    } else if (key == "getters") {
      for (std::size_t i = 0; i < list.size(); ++i) {
        if (runner::traits::is_field(values.text(key, i))) continue;
        std::fprintf(
            stderr,
            "the subject has a getter for \"%s\", which is no field; see `poolprobe reference`\n",
            values.text(key, i).c_str());
        std::_Exit(kCannotRun);
      }
    } else if (key == "lacks") {
      for (std::size_t i = 0; i < list.size(); ++i) options.lacks.push_back(values.text(key, i));
    } else {
      misuse("there is no option named " + key);
    }
  }
  return options;
}

}  // namespace
}  // namespace poolprobe::foreign

namespace foreign = poolprobe::foreign;

int poolprobe_main(int interface_version, int argc, char** argv, const poolprobe_values* options,
                   poolprobe_handler handler, void* data) {
  if (interface_version != POOLPROBE_INTERFACE) {
    std::fprintf(stderr, "libpoolprobe has interface %d, and the subject was written for %d\n",
                 POOLPROBE_INTERFACE, interface_version);
    return foreign::kCannotRun;
  }
  return foreign::guarded([&] {
    if (argc < 1 || argv == nullptr) foreign::misuse("argv lacks the program's name");
    return poolprobe::runner::subject_main(
        argc, argv, foreign::pools_behind(foreign::required(handler, "the handler"), data),
        foreign::options_in(foreign::or_empty(options), handler, data));
  });
}

poolprobe_values* poolprobe_call(int64_t handle, const char* name,
                                 const poolprobe_values* arguments) {
  return foreign::guarded([&] {
    return new poolprobe_values(foreign::call_object(
        handle, foreign::required(name, "a call's name"), foreign::or_empty(arguments)));
  });
}

poolprobe_values* poolprobe_new() {
  return foreign::guarded([] { return new poolprobe_values; });
}

void poolprobe_free(poolprobe_values* values) { delete values; }

void poolprobe_add_integer(poolprobe_values* values, const char* key, int64_t integer) {
  foreign::guarded(
      [&] { foreign::required(values, "values")->add(foreign::required(key, "a key"), integer); });
}

void poolprobe_add_text(poolprobe_values* values, const char* key, const char* text) {
  foreign::guarded([&] {
    foreign::required(values, "values")
        ->add(foreign::required(key, "a key"), foreign::required(text, "a text"));
  });
}

size_t poolprobe_count(const poolprobe_values* values, const char* key) {
  return foreign::guarded(
      [&] { return foreign::or_empty(values).count(foreign::required(key, "a key")); });
}

int64_t poolprobe_integer(const poolprobe_values* values, const char* key, size_t index) {
  return foreign::guarded(
      [&] { return foreign::or_empty(values).integer(foreign::required(key, "a key"), index); });
}

const char* poolprobe_text(const poolprobe_values* values, const char* key, size_t index) {
  return foreign::guarded([&] {
    return foreign::or_empty(values).text(foreign::required(key, "a key"), index).c_str();
  });
}
