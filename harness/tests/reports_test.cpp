// The three report files, and the page in a real browser.
#include <unistd.h>

#include <pugixml.hpp>

#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

// One case passes, one is unsupported, and one differs amid awkward text.
class Reports : public Workspace {
 protected:
  Reports() {
    add("pool/lacking", scenario_with("{}", R"({"name": "lacking"})"));
    add("odd/<b>name",
        scenario_with(R"(A task runs", )", R"(<img src=x> & ]]> \u001b[31m é", )"
                                           R"("basis": "implementation", )"),
        Json::parse(R"([{"threads": ["worker-1"], "queue": []}])"));
    output_ = check("if grep -q lacking \"$1\"; then " + echoing(R"({"unsupported":"no names"})") +
                        "\nelif grep -q implementation \"$1\"; then\n" +
                        R"(printf '</dd><img src=x>\033[2J\377\0\r' >&2; )" +
                        observing(kOneWorkerTooMany,
                                  R"(,"trace":[{"threads":["<img src=x>"],"queue":[]},)"
                                  R"({"threads":7,"queue":[{}],"outcomes":{"A":[]},"ran_on":1}])") +
                        "\nelse " + observing(kObserved) + "; fi",
                    "--junit out/r.xml --json out/r.json --html out/r.html");
  }

  const Output& output() const { return output_; }

 private:
  Output output_;
};

TEST_F(Reports, TextStaysTextInEveryFormat) {
  EXPECT_THAT(output(), Exits(1, R"(\u001b[31m é)", R"(\u001b[2J\xff\u0000)"));
  for (const std::string& text :
       {output().out, text_of("out/r.xml"), text_of("out/r.json"), text_of("out/r.html")}) {
    EXPECT_EQ(text.find_first_of(std::string("\033\377\0\r", 4)), std::string::npos);
  }
  EXPECT_THAT(text_of("out/r.html"), AllOf(Not(HasSubstr("<img")), Not(HasSubstr("<b>name"))));
}

TEST_F(Reports, JunitHasASuiteForEachTopic) {
  pugi::xml_document document;
  ASSERT_TRUE(document.load_file(path("out/r.xml").c_str()));
  const auto value_of = [&document](const char* query) {
    return pugi::xpath_query(query).evaluate_string(document);
  };
  EXPECT_EQ(value_of("count(/*/@skipped)"), "0");  // Jenkins xUnit's schema forbids it
  EXPECT_EQ(
      value_of("concat(/*/@tests, /*/@failures, sum(//testsuite/@skipped), count(//testsuite))"),
      "3112");
  EXPECT_EQ(value_of("//testcase[failure]/@name"), "odd/<b>name");
  EXPECT_EQ(value_of("//failure/@message"), "after.pool_size is 2, but in Java 1");
  EXPECT_THAT(value_of("//failure"), HasSubstr("<img src=x> & ]]>"));
  EXPECT_EQ(value_of("//testsuite[@name='pool']//skipped/@message"), "unsupported: no names");
}

TEST_F(Reports, JsonHasTheScoreAndEachResult) {
  const Json report = Json::parse(text_of("out/r.json"));
  EXPECT_EQ(report["exit_status"], 1);
  EXPECT_EQ(report["summary"]["contract"]["total"], 2);
  EXPECT_EQ(report["summary"]["implementation"]["failed"], 1);
  EXPECT_EQ(report["topics"]["pool"]["unsupported"], 1);
  EXPECT_EQ(report["results"][0]["title"], "<img src=x> & ]]> \033[31m é");
  EXPECT_EQ(report["results"][0]["difference"], Json::parse(R"({"observation": "after",
      "field": "after.pool_size", "java": 1, "ours": 2, "step": "steps[1]", "line": 3})"));
}

TEST_F(Reports, AFileThatCannotBeWrittenIsAnErrorAndAPipeIsWrittenTo) {
  EXPECT_THAT(check(observing(kObserved), "--junit out"), Exits(2, "out is a folder"));
  EXPECT_THAT(shell("ls -A"), Not(Exits(0, ".tmp")));
  EXPECT_THAT(check(observing(kObserved), "--junit /proc/self/fd/1"), Exits(0, "<testsuites"));
}

TEST_F(Reports, ThePageFiltersAndShowsBothTimelinesInChromium) {
  if (shell("command -v chromium").exit_code != 0)
    GTEST_SKIP() << note_skipped("chromium is not on PATH");
  write("driven.html", text_of("out/r.html") + R"(<script>
    const all = (selector) => [...document.querySelectorAll(selector)];
    function visibleWith(id, value) {
      const control = document.getElementById(id);
      control.value = value;
      control.dispatchEvent(new Event("input", {bubbles: true}));
      const ids = all("details").filter((one) => one.offsetHeight > 0)
                                .map((one) => one.querySelector("code").textContent);
      control.value = "";
      return ids;
    }
    document.documentElement.textContent = JSON.stringify({
      differing: all("details[open] .differs").map((cell) => cell.textContent),
      images: all("img").length,
      words: visibleWith("words", "TASK lack"),
      status: visibleWith("status", "passed"),
      basis: visibleWith("basis", "implementation"),
      count: document.getElementById("shown").value});
  </script>)");
  const Output page = shell(
      std::string("HOME=$PWD chromium --headless --disable-gpu --disable-quic --no-first-run "
                  "--disable-background-networking --disable-component-update --disable-sync ") +
      (geteuid() == 0 ? "--no-sandbox " : "") + "--user-data-dir=profile --dump-dom driven.html");
  EXPECT_THAT(page, Exits(0, R"("differing":["Javaworker-1ours&lt;img src=x&gt;","Javapool_size=1)",
                          R"("images":0,"words":["pool/lacking"],"status":["pool/runs"],)"
                          R"("basis":["odd/&lt;b&gt;name"],"count":"1 of 3")"));
}

}  // namespace
}  // namespace poolprobe
