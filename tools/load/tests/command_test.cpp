// `poolprobe load`, as a user runs it.
#include "harness/tests/workspace.hpp"

namespace poolprobe::load {
namespace {

class LoadCommand : public Workspace {
 protected:
  LoadCommand() {
    write("load.json", R"({"title": "<b>Mine</b> <!--body--> \u001b[2J", "semaphores": {"<i>": 16},
      "pool": {"core": 12, "queue": "array", "capacity": 24}, "bytes": 1000, "queue_budget_ms": 100,
      "traffic": [{"seconds": 20, "per_second": 200}, {"seconds": 2, "per_second": 10}],
      "task": [{"ms": 50, "holds": "<i>"}]})");
  }

  Output load(const std::string& arguments) const { return shell("poolprobe load " + arguments); }

  Json figures(const std::string& arguments) const {
    load(arguments + " --json out.json");
    return Json::parse(text_of("out.json"));
  }
};

TEST_F(LoadCommand, ASeedRepeatsItsRun) {
  const Json first = figures("load.json --seed 7");
  EXPECT_EQ(figures("load.json --seed 7"), first);
  EXPECT_NE(figures("load.json --seed 8")["queue_wait_ms"], first["queue_wait_ms"]);
  EXPECT_EQ(first["arrived"], first["completed"].get<int>() + first["rejected"].get<int>());
  EXPECT_EQ(first["peak_queue_bytes"], 1000 * first["peak_queue"].get<int>());
  EXPECT_EQ(first["phases"].size(), 2U);
}

TEST_F(LoadCommand, VaryMarksTheSmallestThatKeepsTheBudget) {
  const std::string arguments = "--vary core=16,12,8 --vary capacity=100,24,1 load.json";
  EXPECT_THAT(load(arguments), Exits(0, "<- smallest", "keeps the budget is core=12 capacity=24"));
  const Json study = figures(arguments);
  ASSERT_EQ(study["trials"].size(), 9U);
  for (const Json& trial : study["trials"]) EXPECT_EQ(trial["arrived"], study["arrived"]);
  EXPECT_EQ(study["total_time_ms"], figures("load.json")["total_time_ms"]);
  EXPECT_THAT(load("load.json --vary '<i>=4,8'"),
              Exits(0, "No setting keeps the budget. The nearest is <i>=8"));
}

TEST_F(LoadCommand, VarySkipsOnlyCombinationsThatMakeNoPool) {
  EXPECT_THAT(load("load.json --vary core=8,16 --vary max=8,16"),
              Exits(0, "left out: ", "core=16 max=8"));
  EXPECT_THAT(load("load.json --vary queue=array,synchronous"), Exits(0, "\nsynchronous "));
  EXPECT_THAT(load("load.json --vary core=8,x"), Exits(2, "must be an integer", "--vary core=x"));
  EXPECT_THAT(load("load.json --vary cores=8"), Exits(2, R"(did you mean "core"?)"));
  EXPECT_THAT(load("load.json --vary core=8,"), Exits(2, "empty value"));
  EXPECT_THAT(load("load.json --vary core=8 --vary core=9"), Exits(2, "twice"));
}

TEST_F(LoadCommand, VaryMarksNothingWithoutABudget) {
  write("open.json",
        R"({"pool": {}, "traffic": [{"seconds": 9, "per_second": 50}], "task": [{"ms": 50}]})");
  const Output output = load("open.json --vary core=1,4");
  EXPECT_THAT(output, Exits(0, "The rest is of core=4"));
  EXPECT_THAT(output.out, Not(HasSubstr("smallest")));
}

TEST_F(LoadCommand, AUsersTextStaysText) {
  const Output output = load("load.json --html out.html --vary '<i>=8'");
  EXPECT_THAT(output.out, AllOf(HasSubstr("Mine"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(text_of("out.html"),
              AllOf(HasSubstr("&#60;b&#62;Mine"), HasSubstr("Rejections a second"),
                    Not(HasSubstr("<b>Mine")), Not(HasSubstr("<i>")), Not(HasSubstr("http:")),
                    Not(HasSubstr("nan"))));
}

TEST_F(LoadCommand, WritesOverNoInput) {
  const std::string before = text_of("load.json");
  EXPECT_THAT(load("load.json --json ./load.json"), Exits(2, "would overwrite"));
  EXPECT_THAT(load("load.json --json out --html out"), Exits(2, "would overwrite"));
  EXPECT_EQ(text_of("load.json"), before);
}

TEST_F(LoadCommand, SaysWhyARunawayWasStopped) {
  write(
      "flood.json",
      R"({"pool": {}, "traffic": [{"seconds": 9e4, "per_second": 1000}], "task": [{"ms": 1000}]})");
  EXPECT_THAT(load("flood.json"), Exits(1, "Stopped after", "the queue grows without end"));
}

// Only counts are compared, and these hold however late a thread wakes: with one permit and a
// queue that never fills, every task runs.
TEST_F(LoadCommand, TheJdkPlaysTheSameTasks) {
  write("short.json",
        R"({"pool": {"core": 2}, "semaphores": {"db": 1}, "task": [{"ms": 1, "holds": "db"}],
      "traffic": [{"seconds": 0.2, "per_second": 200}, {"seconds": 0.1, "per_second": 100}]})");
  const Json both = figures("short.json --jdk");
  for (const char* figure : {"/completed", "/phases/0/completed", "/phases/1/completed",
                             "/peak_threads", "/semaphores/db/peak"}) {
    EXPECT_GT(both.at(Json::json_pointer(figure)), 0) << figure;
    EXPECT_EQ(both.at("jdk").at(Json::json_pointer(figure)), both.at(Json::json_pointer(figure)))
        << figure;
  }
}

TEST_F(LoadCommand, TheJdkAccountsForEachTaskThatItSheds) {
  write(
      "full.json",
      R"({"pool": {"capacity": 1}, "task": [{"ms": 5}], "traffic": [{"seconds": 0.01, "per_second": 5000}]})");
  for (const auto& [policy, fate] :
       {std::pair("abort", "rejected"), std::pair("discard_oldest", "dropped")}) {
    const Json jdk = figures(std::string("full.json --jdk --vary policy=") + policy).at("jdk");
    EXPECT_EQ(jdk.at("arrived"), jdk.at("completed").get<int>() + jdk.at(fate).get<int>())
        << policy;
  }
  EXPECT_THAT(load("full.json --jdk --vary policy=discard_oldest --vary queue=synchronous"),
              Exits(2, "stack overflows"));
}

}  // namespace
}  // namespace poolprobe::load
