#include "model/scenario.hpp"

#include "model/cross_check.hpp"
#include "model/document.hpp"
#include "model/meaning.hpp"
#include "model/patterns.hpp"
#include "model/shape.hpp"
#include "model/survey.hpp"
#include "model/unroll.hpp"

namespace poolprobe {

Scenario load_scenario(const std::filesystem::path& file) {
  return parse_scenario(model::read_up_to(file, model::kMaxScenarioMib), file.string());
}

Scenario parse_scenario(std::string_view text, const std::string& origin) {
  model::Document document(text, origin, model::kMaxScenarioMib);
  Scenario scenario;
  scenario.plain = model::check_shape(document);
  if (model::needs_unrolling(document)) {
    scenario.unrolling = model::unroll(document);
    scenario.unrolling.typed = std::exchange(scenario.plain, model::check_shape(document));
  }
  model::Survey survey = model::survey_steps(document, scenario.plain, scenario.unrolling);
  model::cross_check(document, scenario.plain, survey);
  scenario.title = scenario.plain.at("title").get<std::string>();
  scenario.basis = scenario.plain.at("basis").get<std::string>();
  if (const model::Node* note = document.root().find("note")) scenario.note = note->text();
  scenario.hash = model::meaning_hash(scenario.typed());
  scenario.has_race = survey.has_race;
  scenario.recorders = std::move(survey.recorders);
  return scenario;
}

Json load_json(const std::filesystem::path& file) {
  return parse_json(model::read_up_to(file, model::kMaxJsonMib), file.string());
}

Json parse_json(std::string_view text, const std::string& origin) {
  return model::json_of(model::Document(text, origin, model::kMaxJsonMib).root());
}

}  // namespace poolprobe
