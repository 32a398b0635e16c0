// Fills page.html. Every piece of outside text passes through html_text.
#include <fmt/format.h>

#include <algorithm>

#include "harness/reports/report.hpp"
#include "harness/reports/timeline.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

constexpr std::string_view kPage =
#include "page.inc"
    ;

std::string header_html(const Report& report, const Tally& tally) {
  return fmt::format(
      "<header><h1>{} against JDK 17</h1>\n<p><strong>{} passed, {} failed</strong>; {}</p>\n"
      R"(<div class="bar"><span class="passed" style="flex:{}"></span>)"
      R"(<span class="partial" style="flex:{}"></span><span class="failed" style="flex:{}"></span>)"
      R"(<span class="unsupported" style="flex:{}"></span></div></header>)",
      html_text(report.subject), tally.passed, tally.failed, other_counts(report, tally),
      tally.passed, tally.partial + tally.known_failures, tally.failed, tally.unsupported);
}

std::string score_html(const Score& score) {
  std::string rows;
  for (const auto& row : score_table(score)) {
    const char* tag = rows.empty() ? "th" : "td";
    rows += "<tr>";
    for (const std::string& cell : row) rows += fmt::format("<{0}>{1}</{0}>", tag, html_text(cell));
    rows += "</tr>\n";
  }
  return "<table id=\"score\">\n" + rows + "</table>";
}

std::string causes_html(const Causes& causes) {
  std::string items;
  for (const auto& row : causes_table(causes)) {
    items += fmt::format("<li>{}: <b>{}</b>, such as <code>{}</code></li>\n", html_text(row[1]),
                         row[0], html_text(row[2]));
  }
  if (items.empty()) return "";
  return fmt::format("<section id=\"causes\"><p>{}</p>\n<ul>{}</ul></section>",
                     html_text(causes_heading(causes)), items);
}

std::string items_html(const std::vector<TimelineItem>& items) {
  std::string html;
  for (const TimelineItem& item : items) {
    html += fmt::format(R"(<i class="{}">{}</i>)", item.state, html_text(item.text));
  }
  return html;
}

std::string side_html(const char* side, const std::vector<TimelineItem>& items) {
  return fmt::format(R"(<div><span class="side">{}</span><span>{}</span></div>)", side,
                     items.empty() ? "none" : items_html(items));
}

std::string cell_html(const TimelineCell& java, const TimelineCell& ours, bool subject_traced) {
  if (java && ours && *java != *ours) {
    return R"(<td class="differs">)" + side_html("Java", *java) + side_html("ours", *ours) +
           "</td>";
  }
  if (ours) return "<td>" + items_html(*ours) + "</td>";
  if (!java || java->empty()) return "<td></td>";
  return "<td>" + (subject_traced ? side_html("Java", *java) : items_html(*java)) + "</td>";
}

// Where only one side has a frame's optional keys, they would show as a difference.
Json with_keys_of(Json trace, const Json& other) {
  if (!trace.is_array() || !other.is_array()) return trace;
  for (std::size_t i = 0; i < std::min(trace.size(), other.size()); ++i) {
    for (const char* key : {"running", "more"}) {
      if (trace[i].is_object() && !other[i].contains(key)) trace[i].erase(key);
    }
  }
  return trace;
}

std::string timeline_html(const Result& result) {
  if (result.scenario == nullptr || result.status == Status::invalid) return "";
  const Scenario& scenario = *result.scenario;
  // A field that the subject lacks is no difference.
  Json java_observations = result.java.observations;
  remove_missing_fields(scenario, result.answer, java_observations);
  const auto java = timeline_of(scenario, with_keys_of(result.java.trace, result.answer.trace),
                                java_observations);
  const auto ours = timeline_of(scenario, with_keys_of(result.answer.trace, result.java.trace),
                                result.answer.observations);
  const bool traced = !result.answer.trace.is_null();

  std::string html =
      traced ? "" : R"(<p class="note">No trace from the subject: this is Java's.</p>)";
  html += R"(<div class="timeline"><table><tr><th>#</th><th>step</th>)";
  for (const char* column : kTimelineColumns) html += fmt::format("<th>{}</th>", column);
  html += "</tr>\n";
  for (std::size_t row = 0; row < java.size(); ++row) {
    html += fmt::format("<tr><td>{}</td><td>{}</td>", row, html_text(java[row].step));
    for (std::size_t column = 0; column < kTimelineColumns.size(); ++column) {
      html += cell_html(java[row].cells[column], ours[row].cells[column], traced);
    }
    html += "</tr>\n";
  }
  return html + "</table></div>";
}

std::string case_html(const Result& result, bool open) {
  std::string facts;
  for (const auto& [label, text] : explanation(result)) {
    facts += fmt::format("<dt>{}</dt><dd>{}</dd>", label, html_text(text));
  }
  std::string label = status_name(result.status);
  std::replace(label.begin(), label.end(), '_', ' ');
  return fmt::format(R"(<details data-status="{}" data-basis="{}"{}><summary><b class="{}">{}</b> )"
                     R"(<span class="heading"><code>{}</code> <span class="title">{}</span></span>)"
                     R"(</summary>)"
                     "\n<dl>{}</dl>{}</details>\n",
                     result.fails_run() ? "failed" : status_name(result.status),
                     html_text(result.basis), open ? " open" : "", status_name(result.status),
                     label, html_text(result.id), html_text(result.title), facts,
                     timeline_html(result));
}

// Failures come first, and the first of them is open. What could not be run comes last.
std::string cases_html(const Report& report) {
  std::string failures, others, unsupported;
  for (const Result& result : report.results) {
    if (result.fails_run()) {
      failures += case_html(result, failures.empty());
    } else {
      (result.status == Status::unsupported ? unsupported : others) += case_html(result, false);
    }
  }
  return failures + others + unsupported;
}

}  // namespace

std::string html_report(const Report& report) {
  const Score score = score_of(report);
  std::string page(kPage);
  const auto fill = [&page](std::string_view slot, const std::string& html) {
    page.replace(page.find(slot), slot.size(), html);
  };
  fill("<!--header-->", header_html(report, score.total.all));
  fill("<!--causes-->", causes_html(report.causes));
  fill("<!--score-->", score_html(score));
  fill("<!--cases-->", cases_html(report));
  return page;
}

}  // namespace poolprobe
