// Short of processes, descriptors or kernel features.
#include <set>
#include <sstream>

#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

class Limits : public Workspace {
 protected:
  Limits() {
    for (int i = 0; i < 19; ++i) add("pool/more_" + std::to_string(i));
    write("calls", "");
  }

  Output faulty(const std::string& fault, const std::string& arguments = "") const {
    write_script("subject", observing(kObserved));
    return shell(
        fault +
        " poolprobe-faulty check --scenarios scenarios --expected expected --subject ./subject " +
        arguments);
  }

  // The ids that were signalled or waited for, and were no child's.
  std::set<pid_t> strangers() const {
    std::set<pid_t> children, others;
    std::istringstream calls(text_of("calls"));
    pid_t id = 0;
    for (std::string call; calls >> call >> id;) {
      if (call == "child") children.insert(id);
      if (!children.contains(call == "kill" ? std::abs(id) : id)) others.insert(id);
    }
    return others;
  }
};

TEST_F(Limits, WhenNoChildCanStartNobodyIsSignalledAndTheLimitIsNamed) {
  EXPECT_THAT(faulty("FAULTY_VFORK=1"), Exits(2, "cannot start /bin/sh", "`ulimit -u` is"));
  EXPECT_EQ(text_of("calls"), "");
}

TEST_F(Limits, WhenSomeCannotStartFewerRunAtOnce) {
  EXPECT_THAT(faulty("FAULTY_VFORK=9", "--jobs 8"), Exits(0, "20 passed, 0 failed"));
  EXPECT_THAT(text_of("calls"), HasSubstr("kill -"));
  EXPECT_THAT(strangers(), testing::IsEmpty());
}

TEST_F(Limits, AKernelWithoutPidfdIsNamed) {
  EXPECT_THAT(faulty("FAULTY_PIDFD=1"), Exits(2, "pidfd_open is not available", "Linux 5.3"));
  EXPECT_THAT(strangers(), testing::IsEmpty());
}

TEST_F(Limits, FewDescriptorsMeanFewerJobs) {
  write_script("subject", observing(kObserved));
  const std::string run = on_folders("check") + "--subject ./subject --jobs 20";
  EXPECT_THAT(shell("ulimit -n 32 && " + run), Exits(0, "20 passed, 0 failed"));
  EXPECT_THAT(shell("ulimit -n 8 && " + run), Exits(2, "`ulimit -n` is 8"));
}

TEST_F(Limits, ASubjectThatIsRefusedAThreadIsNotBlamed) {
  const std::string starved = echoing(R"({"error":"no thread","short_of_threads":true})");
  EXPECT_THAT(
      check("mkdir once 2>/dev/null && exec " + starved + "\n" + observing(kObserved), "--jobs 2"),
      Exits(0, "20 passed"));
  EXPECT_THAT(check(starved), Exits(2, "no thread; raise the limit on processes"));
}

TEST_F(Limits, ClosedStandardStreamsDoNotReachTheChildren) {
  EXPECT_THAT(check("cat && echo log >&2 && " + observing(kObserved), "<&- 2>&-"),
              Exits(0, "20 passed"));
  EXPECT_THAT(check(observing(kObserved), ">&-"), Exits(2, "cannot write to stdout"));
}

}  // namespace
}  // namespace poolprobe
