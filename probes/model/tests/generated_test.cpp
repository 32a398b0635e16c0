// The schema and the reference page: fresh, and in step with the validator.
#include <gmock/gmock.h>

#include <fstream>

#include "model/document.hpp"
#include "model/language.hpp"
#include "model/tests/mistakes.hpp"

namespace poolprobe {
namespace {

namespace fs = std::filesystem;

fs::path in_repo(const char* path) { return fs::path(POOLPROBE_SOURCE_DIR) / path; }

TEST(Generated, CommittedCopiesAreFresh) {
  EXPECT_TRUE(model::read_up_to(in_repo("docs/scenario.schema.json"), 1) == schema_text())
      << "docs/scenario.schema.json is stale; run `make docs`";
  EXPECT_TRUE(model::read_up_to(in_repo("docs/scenario-reference.md"), 1) == reference_page())
      << "docs/scenario-reference.md is stale; run `make docs`";
  EXPECT_TRUE(model::read_up_to(in_repo("probes/traits.json"), 1) == traits_text())
      << "probes/traits.json is stale; run `make docs`";
}

TEST(Generated, ThePageHasEveryStepAndNoEmptySlot) {
  const std::string page = reference_page();
  for (const std::string_view step : model::step_names()) {
    EXPECT_THAT(page, testing::HasSubstr("\n| `" + std::string(step) + "` | "));
  }
  EXPECT_EQ(page.find("{{"), std::string::npos);
}

// One run of an independent validator: every instance must pass the schema, or every one fail it.
bool schema_agrees(const Json& instances, bool valid) {
  Json schema = Json::parse(schema_text());
  Json batch = {{"$schema", schema["$schema"]}, {"definitions", schema["definitions"]}};
  batch["items"] = valid ? schema : Json{{"not", schema}};
  const fs::path folder = POOLPROBE_SCRATCH_DIR;
  std::ofstream(folder / "batch.schema.json") << batch;
  std::ofstream(folder / "batch.json") << instances;
  fs::current_path(folder);
  return std::system("/usr/bin/python3 -m jsonschema -i batch.json batch.schema.json") == 0;
}

TEST(Schema, AcceptsTheCorpus) {
  Json corpus = Json::array();
  for (const auto& entry : fs::recursive_directory_iterator(in_repo("probes/scenarios"))) {
    if (entry.path().extension() == ".json") corpus.push_back(load_json(entry.path()));
  }
  ASSERT_FALSE(corpus.empty());
  EXPECT_TRUE(schema_agrees(corpus, /*valid=*/true));
}

TEST(Schema, RefusesEveryMistakeOfShape) {
  Json mistakes = Json::array();
  for (const Mistake& mistake : shape_mistakes()) mistakes.push_back(Json::parse(mistake.text()));
  EXPECT_TRUE(schema_agrees(mistakes, /*valid=*/false));
}

}  // namespace
}  // namespace poolprobe
