// The C interface and the Python module, as subjects of the real command.
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

class Foreign : public Workspace {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(POOLPROBE_BIN_DIR "/plain-c-pool"))
      GTEST_SKIP() << note_skipped("a sanitized build has no libpoolprobe");
  }

  // `rest` is the scenario after its title.
  Output run(const std::string& rest, const std::string& subject = "./python pool.py") const {
    write("s.json", R"({"title": "t", )" + rest + "}");
    return shell("poolprobe run s.json --subject " + shell_quoted(subject));
  }

  // Two runs of a scenario by one server.
  Output serve(const std::string& subject) const {
    write("request", parse_scenario(kScenario, "s").plain.dump() + "\n");
    return shell("cat request request | " + subject + " --serve");
  }

  void write_pool(const std::string& code) const {
    write_script("python", "PYTHONPATH=" + shell_quoted(POOLPROBE_BIN_DIR "/../python") +
                               " exec /usr/bin/python3 -B \"$@\"");
    write("pool.py",
          "import ctypes, threading, poolprobe\n"
          "from concurrent.futures import ThreadPoolExecutor\n" +
              code + "\n");
  }

  // The standard pool, with these lines in its class.
  void write_subclass(const std::string& body, const std::string& options = "") const {
    write_pool("class Pool(ThreadPoolExecutor):\n" + body + "\npoolprobe.main(Pool" + options +
               ")");
  }

  static constexpr const char* kOneTask = R"("pool": {}, "steps": [
      {"do": "execute", "task": "A", "as": "offer"},
      {"do": "observe", "of": ["started", "threads", "queue_size"], "as": "end"}])";
};

TEST_F(Foreign, TheLibraryExportsItsInterfaceAlone) {
  const Output others =
      shell("nm -D --defined-only " + shell_quoted(POOLPROBE_BIN_DIR "/../lib/libpoolprobe.so") +
            " >symbols && grep -q poolprobe_main symbols && ! grep -vi ' poolprobe_' symbols");
  EXPECT_THAT(others, Exits(0));
}

TEST_F(Foreign, ASubjectInCRunsJobsAndHooksAndPassesExceptionsOn) {
  EXPECT_THAT(run(R"("pool": {}, "tasks": {"A": [{"do": "throw", "message": "from-task"}]},
      "hooks": [{"on": "before_execute", "task": "B", "steps": [{"do": "throw", "message": "from-hook"}]}],
      "steps": [{"do": "execute", "task": "A"}, {"do": "execute", "task": "B", "as": "hooked"},
                {"do": "shutdown"}, {"do": "execute", "task": "C", "as": "late"},
                {"do": "observe", "of": ["after_execute"], "as": "end"}])",
                  "plain-c-pool"),
              Exits(0, "from-task", "from-hook", "RejectedExecutionException"));
}

TEST_F(Foreign, WhatAHandlerDoesNotKnowIsUnsupportedOrMissing) {
  EXPECT_THAT(run(R"("pool": {}, "steps": [{"do": "purge", "as": "x"}])", "plain-c-pool"),
              Exits(2, "the pool has no purge"));
  EXPECT_THAT(
      run(R"("pool": {"capacity": 3}, "steps": [{"do": "shutdown", "as": "x"}])", "plain-c-pool"),
      Exits(2, "the pool has no setting for \"capacity\""));
  EXPECT_THAT(run(kOneTask, "plain-c-pool"),
              Exits(0, R"("started":["A"])", "missing", "queue_size"));
}

// Python's module maps few calls, so this stand-in answers the others from their arguments.
TEST_F(Foreign, TheOtherStepsCarryTheirArgumentsAndResults) {
  write_pool(R"(def dispatch(self, name, given):
  if name == 'create':
    poolprobe._call(given.integer('context'), 'kind')
    self.tasks = []
  if 'job' in given: self.tasks.append(given.integer('task'))
  if name == 'invoke_any': return {'result': poolprobe._run_job(given.integer('job'))}
  if name == 'future_state': return {'result': 'cancelled'}
  if name == 'future_delay': return {'result': given.integer('future')}
  if name == 'schedule': return {'result': given.integer('delay_ns')}
  if name == 'await_termination': return {'result': given.integer('timeout_ns') == 0}
  if name in ('drain', 'queued'): return {'result': self.tasks[:given.integer('limit')]}
  if name == 'stop_gracefully': return {'result': self.tasks[:1], 'terminated': 0}
  return {'result': 1}
poolprobe._Subject.dispatch = dispatch
poolprobe.main(None))");
  EXPECT_THAT(run(R"("pool": {}, "steps": [{"do": "enqueue", "task": "A"},
      {"do": "invoke_any", "tasks": ["B"], "as": "any"}, {"do": "invoke_all", "tasks": ["C"], "as": "all"},
      {"do": "drain", "limit": 2, "as": "drained"}, {"do": "observe", "of": ["queue"], "as": "end"},
      {"do": "stop_gracefully", "timeout_ms": 0, "as": "stop"},
      {"do": "await_termination", "timeout_ms": 0, "as": "ended"}])"),
              Exits(0, R"("any": "B")", R"("all": ["cancelled"])", R"("drained": ["A","B"])",
                    R"("queue":["A","B","C"])", R"({"never_started":["A"],"terminated":false})",
                    R"("ended": true)"));
  EXPECT_THAT(run(R"("pool": {"kind": "scheduled"}, "steps": [
      {"do": "schedule", "task": "A", "delay_ms": 60000},
      {"do": "get_delay", "task": "A", "unit_ms": 20000, "as": "left"}])"),
              Exits(0, R"("left": 3)"));
}

TEST_F(Foreign, AServerAnswersEachLineAndNamesOnlyDeclaredLacks) {
  write_pool("poolprobe.main(ThreadPoolExecutor)");
  const std::string answer =
      R"("missing":["pool_size"],"observations":{"after":{"started":["A"]},"zeroth":"ok"}})"
      "\n";
  EXPECT_EQ(serve("plain-c-pool").out, "{" + answer + "{" + answer);
  const std::string lacking = R"({"lacks":["interruption"],)" + answer;
  EXPECT_EQ(serve("./python pool.py").out, lacking + lacking);
}

TEST_F(Foreign, ARefusalNamesTheLacksToo) {
  write_subclass("  def submit(self, *_): raise NotImplementedError", ", lacks=['a', 'b']");
  EXPECT_THAT(serve("./python pool.py"),
              Exits(0, R"("lacks":["a","b"])", "the pool has no execute"));
}

TEST_F(Foreign, AMisuseIsNamedAndEndsTheProcess) {
  const auto misusing = [this](const std::string& statement) {
    write_pool("c = poolprobe._load_library()\n" + statement);
    return shell("./python pool.py");
  };
  EXPECT_THAT(misusing("c.poolprobe_call(7, b'run', None)"), Exits(2, "7 is not a live handle"));
  EXPECT_THAT(misusing("c.poolprobe_integer(None, b'job', 0)"), Exits(2, "no integer at job[0]"));
  EXPECT_THAT(misusing("c.poolprobe_add_text(c.poolprobe_new(), b'key', None)"),
              Exits(2, "a text is NULL"));
  EXPECT_THAT(misusing("poolprobe._INTERFACE = 99\npoolprobe.main(ThreadPoolExecutor)"),
              Exits(126, "written for 99"));
}

TEST_F(Foreign, AMissingLibraryEndsTheWholeCheck) {
  write_pool("poolprobe.main(ThreadPoolExecutor)");
  EXPECT_THAT(run(kOneTask, "POOLPROBE_LIBRARY=./absent.so ./python pool.py"),
              Exits(2, "cannot start the subject", "set POOLPROBE_LIBRARY"));
}

TEST_F(Foreign, PythonsOwnPoolPassesWhatItShould) {
  write_pool("");
  EXPECT_THAT(shell("poolprobe check --basis contract --write-known-failures known.json "
                    "--min-passed 90 --subject " +
                    shell_quoted("./python " + shell_quoted(POOLPROBE_BIN_DIR
                                                            "/../python/thread_pool_executor.py"))),
              Exits(0));
  EXPECT_THAT(text_of("known.json"),
              AllOf(HasSubstr("shutdown/drains_in_order"), Not(HasSubstr("varies"))));
}

TEST_F(Foreign, ATasksExceptionKeepsItsIdentityInAPythonFuture) {
  write_pool("poolprobe.main(ThreadPoolExecutor)");
  const std::string scenario =
      R"("pool": {}, "tasks": {"A": [{"do": "throw", "type": "cancellation", "message": "mine"}]},
      "steps": [{"do": "submit", "task": "A"}, {"do": "get", "task": "A", "as": "x"}])";
  EXPECT_THAT(run(scenario), Exits(0, "ExecutionException", "CancellationException", "mine"));
}

TEST_F(Foreign, APoolsOwnExceptionIsShownWithItsTraceback) {
  write_subclass("  def submit(self, *_): print('a log line'); return {}['typo']");
  EXPECT_THAT(shell(on_folders("check") + "--subject './python pool.py'"),
              Exits(1, "ForeignException", "KeyError", "typo"));
}

TEST_F(Foreign, PythonWorkersAreNamedAndGettersAreRead) {
  write_subclass("  pass", ", getters={'queue_size': lambda pool: 7}");
  EXPECT_THAT(run(kOneTask), Exits(0, R"("threads":["worker-1"])", R"("queue_size":7)"));
  write_subclass("  pass", ", getters={'queue_sise': len}");
  EXPECT_THAT(run(kOneTask), Exits(2, R"(a getter for "queue_sise", which is no field)"));
  write_subclass("  pass", ", watch_threads=False");
  EXPECT_THAT(run(kOneTask), Exits(0, "missing", "threads"));
}

TEST_F(Foreign, AShutdownWithoutCancelFuturesIsUnsupported) {
  write_subclass("  def shutdown(self, wait=True): super().shutdown(wait)");
  EXPECT_THAT(run(R"("pool": {}, "steps": [{"do": "shutdown_now", "as": "x"}])"),
              Exits(2, "the pool has no cancel_futures"));
}

// A PyDLL keeps the GIL during a call, so here every thread sleeps while main waits for the GIL.
TEST_F(Foreign, AThreadThatWaitsForTheGilIsNotAtRest) {
  write_subclass(R"(  def submit(self, *call):
    hog = threading.Thread(target=ctypes.PyDLL(None).usleep, args=[200000])
    hog.start()
    hog.join()
    return super().submit(*call))");
  EXPECT_THAT(run(kOneTask), Exits(0, R"("started":["A"])"));
}

TEST_F(Foreign, AStuckPythonPoolIsNamed) {
  write_subclass("  def submit(self, *_): threading.Event().wait()");
  EXPECT_THAT(run(kOneTask), Exits(2, "stuck: main waits in execute"));
}

}  // namespace
}  // namespace poolprobe
