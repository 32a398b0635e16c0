// What the six documented probes share. Their use of juc is all in their own files.
#pragma once

#include <chrono>
#include <exception>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "juc/juc.hpp"
#include "runner/outcome.hpp"
#include "runner/settling.hpp"

namespace poolprobe::runner {

using namespace std::chrono_literals;

// Writes down what a pool's tasks and threads do. Declare it before the pool.
class Witness {
 public:
  // A task named by one letter, which notes its start, its thread and how it ends.
  juc::Labelled<std::function<std::string()>> task(char name, std::function<void()> body = [] {});

  // Names its threads PREFIX-1, ..., and notes which are alive and what kills them.
  juc::ThreadFactory factory(const std::string& prefix = "worker");
  juc::Hooks hooks();

  // These return the scenario format's fields of the same names.
  Json started() { return read(started_); }
  Json ran_on() { return read(ran_on_); }
  Json outcomes() { return read(outcomes_); }
  Json threads() { return read(threads_); }
  Json uncaught() { return read(uncaught_); }
  Json after_execute() { return read(after_execute_); }

 private:
  template <class T>
  Json read(const T& record) {
    const std::lock_guard lock(mutex_);
    return record;
  }

  std::mutex mutex_;
  Json started_ = Json::array();
  Json ran_on_ = Json::object();
  Json outcomes_ = Json::object();
  std::set<std::string> threads_;
  Json uncaught_ = Json::array();
  Json after_execute_ = Json::array();
};

// Returns once every other thread has ended or is blocked.
inline void settle() { Settler().settle(); }

Json names_in(const juc::BlockingQueue& queue);
Json names_in(const std::vector<juc::Task>& tasks);
std::string state_of(const juc::AnyFuture& future);

// Makes the run void if it is more than the margin later than `nominal` since its start.
void require_on_time(std::chrono::milliseconds nominal);

// Each scenario returns its observations. With no argument this lists their ids.
int probe_main(int argc, char** argv, const std::map<std::string, Json (*)()>& scenarios);

}  // namespace poolprobe::runner
