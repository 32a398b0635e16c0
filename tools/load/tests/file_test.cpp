// Load files: their mistakes, their schema and their page.
#include "harness/tests/workspace.hpp"
#include "model/language.hpp"
#include "model/load.hpp"

namespace poolprobe::load {
namespace {

constexpr const char* kSoundLoad = R"({"pool": {"core": 2},
"semaphores": {"db": 8},
"traffic": [{"seconds": 10, "per_second": 0.5}],
"task": [{"ms": 2.5, "holds": "db"}]})";

struct Slip {
  std::string right;
  std::string wrong;
  std::string message;
  bool is_of_shape = true;  // so the schema sees it too

  std::string text() const {
    std::string text = kSoundLoad;
    return text.replace(text.find(right), right.size(), wrong);
  }
};

std::vector<Slip> slips() {
  return {
      {"per_second", "perSecond",
       R"(3:29: unknown key "perSecond" in a phase; did you mean "per_second"?)"},
      {"0.5", "-0.5", R"(3:43: "per_second" is out of range)"},
      {"0.5", R"("fast")", "must be a number, not the string"},
      {"2}", R"("{i}"})", R"("core" must be an integer)"},
      {"8", "0", R"(2:22: "db" is out of range)"},
      {"2.5", R"(2.5, "spread": "exp")", R"(unknown spread "exp")"},
      {"2.5", R"(2.5, "spread": "lognormal")", R"(a part needs "p99_ms")"},
      {"2.5", R"(2.5, "p99_ms": 9)", R"("p99_ms" does not apply)"},
      {R"("task")", R"("steps")", "this is a scenario"},
      {"2.5", R"(2.5, "spread": "lognormal", "p99_ms": 99)", "from 1 to 14.9 times", false},
      {"2.5", R"(0, "spread": "lognormal", "p99_ms": 0)", "from 1 to 14.9 times", false},
      {R"("db"})", R"("DB"})", R"(4:31: semaphore "DB" is not a key of "semaphores"; did you)",
       false},
      {"2}", R"(2, "max": 1})", R"(1:29: "max" must be at least "core")", false},
      {"2}", "0}", "leaves the pool no thread", false},
      {"2}", R"(2, "capacity": 0})", R"("capacity" must be at least 1)", false},
      {"2}", R"(2, "keep_alive_ms": 0, "allow_core_timeout": true})", "must be above 0", false},
      {"10", "0", "must be at least 0.001", false},
      {"0.5", "0", "brings no task", false},
      {R"(10, "per_second": 0.5)", R"(1e6, "per_second": 200)",
       "200000000 tasks, past the limit of 100000000", false},
  };
}

std::string in_checkout(const std::string& path) { return POOLPROBE_SOURCE_DIR "/" + path; }

using LoadFile = Workspace;

TEST_F(LoadFile, MistakesAreNamedAndPlaced) {
  for (const Slip& slip : slips()) {
    EXPECT_THAT([&slip] { parse_load(slip.text(), "load.json"); },
                testing::ThrowsMessage<InputError>(
                    AllOf(testing::StartsWith("load.json:"), HasSubstr(slip.message))));
  }
}

TEST_F(LoadFile, MayComeFromAnyEditor) {
  const Load load =
      parse_load(std::string("\xEF\xBB\xBF// mine\r\n") + kSoundLoad + "\r\n", "load.json");
  EXPECT_EQ(load.task.at(0).ms, 2.5);
  EXPECT_EQ(load.title, "load.json");
}

TEST_F(LoadFile, TheSchemaIsFreshAndAgrees) {
  EXPECT_TRUE(read_text(in_checkout("docs/load.schema.json")) == load_schema_text())
      << "run `make docs`";
  Json schema = Json::parse(load_schema_text());
  Json batch = {{"$schema", schema["$schema"]},
                {"items", Json::array({schema})},
                {"additionalItems", {{"not", schema}}}};
  Json files = Json::array({Json::parse(kSoundLoad)});
  for (const Slip& slip : slips()) {
    if (slip.is_of_shape) files.push_back(Json::parse(slip.text()));
  }
  write("schema.json", batch.dump());
  write("files.json", files.dump());
  EXPECT_THAT(shell("/usr/bin/python3 -m jsonschema -i files.json schema.json"), Exits(0));
}

void expect_keys_in(const std::string& page, const model::Type& type) {
  for (const model::Key& key : model::keys_of(type)) {
    EXPECT_THAT(page, HasSubstr("`" + std::string(key.name) + "`"));
    if (key.type->item != nullptr) expect_keys_in(page, *key.type->item);
  }
}

TEST_F(LoadFile, ThePageHasEveryKey) {
  expect_keys_in(read_text(in_checkout("docs/load.md")), model::kLoadType);
}

TEST_F(LoadFile, TheBundledOnesAreSound) {
  int count = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(in_checkout("tools/load/loads"))) {
    if (entry.is_directory()) continue;
    EXPECT_NO_THROW(parse_load(read_text(entry), entry.path()));
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace poolprobe::load
