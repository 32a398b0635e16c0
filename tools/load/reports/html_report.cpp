// Fills page.html. Every piece of outside text passes through html_text.
#include <fmt/format.h>

#include "harness/system/text.hpp"
#include "tools/load/reports/chart.hpp"
#include "tools/load/reports/findings.hpp"
#include "tools/load/reports/tables.hpp"
#include "tools/load/reports/words.hpp"

namespace poolprobe::load {
namespace {

constexpr std::string_view kPage =
#include "load_page.inc"
    ;

// None where the slice has nothing to show.
using Measure = std::function<std::optional<double>(const Slice&)>;

Measure rate_of(const std::function<std::int64_t(const Counts&)>& count) {
  return [count](const Slice& slice) {
    return ratio(count(slice.counts), in_units(slice.gauges.length, kSecond));
  };
}

Measure peak_of(Gauge Gauges::* gauge) {
  return [gauge](const Slice& slice) { return static_cast<double>((slice.gauges.*gauge).peak); };
}

Measure mean_of(Gauge Gauges::* gauge) {
  return [gauge](const Slice& slice) { return slice.gauges.mean(slice.gauges.*gauge); };
}

std::optional<double> mean_wait(const Slice& slice) {
  if (slice.counts.started == 0) return std::nullopt;
  return in_units(ratio(slice.wait_sum, slice.counts.started), kMillisecond);
}

std::optional<double> longest_wait(const Slice& slice) {
  if (slice.counts.started == 0) return std::nullopt;
  return in_units(slice.longest_wait, kMillisecond);
}

std::vector<Level> levels_of(const Result& result, const Measure& measure) {
  std::vector<Level> levels;
  Nanos from = 0;
  for (const Slice& slice : result.slices) {
    const Nanos to = from + result.slice_length;
    const std::optional<double> value = measure(slice);
    // The run's last slice may be too short to tell anything.
    if (value && (from == 0 || slice.gauges.length > result.slice_length / 2)) {
      levels.push_back({in_units(from, kSecond), in_units(to, kSecond), *value});
    }
    from = to;
  }
  return levels;
}

class Charts {
 public:
  explicit Charts(const Study& study) : study_(study) {
    axis_.seconds = in_units(result_.all.gauges.length, kSecond);
    for (const Nanos end : phase_ends(load_)) axis_.phase_ends.push_back(in_units(end, kSecond));
  }

  std::string html() const {
    return arrivals() + threads() + queue() + wait() + rejections() +
           fmt::format("<p class=note>Each step is {}. Dotted uprights end the phases.</p>",
                       time_text(in_units(result_.slice_length, kSecond)));
  }

 private:
  Line line(const std::string& name, const char* style, const Measure& measure) const {
    return {name, style, levels_of(result_, measure)};
  }

  // The main line goes over the others, and the JDK's over that.
  std::string chart(const char* title, std::vector<Line> lines, const std::string& name,
                    const char* style, const Measure& measure) const {
    lines.push_back(line(name, style, measure));
    if (study_.jdk)
      lines.push_back({name + " on the JDK", "jdk", levels_of(study_.jdk->result, measure)});
    return chart_html(title, lines, axis_);
  }

  std::string arrivals() const {
    return chart("Tasks a second", {line("arrived", "area calm", rate_of(&Counts::arrived))},
                 "completed", "calm", rate_of(&Counts::completed));
  }

  std::string threads() const {
    return chart("Threads", {line("in a task, mean", "area good", mean_of(&Gauges::busy))},
                 "in the pool", "good", peak_of(&Gauges::threads));
  }

  std::string queue() const {
    std::vector lines{line("peak", "area warn", peak_of(&Gauges::queue))};
    if (result_.all.counts.run_by_caller > 0)
      lines.push_back(line("arrivals held up, peak", "bad", peak_of(&Gauges::held_up)));
    return chart("Queue length", lines, "mean", "warn", mean_of(&Gauges::queue));
  }

  std::string wait() const {
    std::vector lines{line("longest", "area warn", longest_wait)};
    if (load_.queue_budget_ms)
      lines.push_back({"budget", "budget", {{0, axis_.seconds, *load_.queue_budget_ms}}});
    return chart("Queue wait in ms", lines, "mean", "warn", mean_wait);
  }

  std::string rejections() const {
    const std::string& policy = load_.pool.policy;
    const char* fate = policy == "caller_runs"         ? "run by the caller"
                       : policy.starts_with("discard") ? "dropped"
                                                       : "rejected";
    return chart("Rejections a second", {}, fate, "area bad", rate_of(&Counts::refused));
  }

  const Study& study_;
  const Load& load_ = study_.chosen().load;
  const Result& result_ = study_.chosen().result;
  TimeAxis axis_;
};

// `marked_row` counts the head, so 0 marks none.
std::string table_html(const Table& table, const char* style, std::size_t marked_row = 0) {
  std::string html = fmt::format("<div class=wide><table class={}>", style);
  for (std::size_t row = 0; row < table.size(); ++row) {
    html += row > 0 && row == marked_row ? "\n<tr class=marked>" : "\n<tr>";
    for (const std::string& cell : table[row])
      html += fmt::format("<{0}>{1}</{0}>", row == 0 ? "th" : "td", html_text(cell));
    html += "</tr>";
  }
  return html + "</table></div>\n";
}

std::string paragraphs_html(const std::vector<std::string>& paragraphs, const char* opening) {
  std::string html;
  for (const std::string& text : paragraphs) html += opening + html_text(text) + "</p>\n";
  return html;
}

std::string body_html(const Study& study) {
  std::string html =
      fmt::format("<header><h1>{}</h1><p class=note>{}</p></header>\n",
                  html_text(study.chosen().load.title), html_text(subtitle_of(study)));
  html += paragraphs_html(findings_of(study), "<p>");
  if (study.is_varied())
    html += table_html(settings_table(study), "settings", study.chosen_index + 1);
  html += paragraphs_html(study.left_out, "<p class=note>left out: ");
  html += "<main><section id=charts>" + Charts(study).html() + "</section>\n<section id=figures>";
  for (const Table& table : figure_tables(study)) html += table_html(table, "figures");
  return html + "</section></main>";
}

}  // namespace

std::string html_report(const Study& study) {
  std::string page(kPage);
  const auto fill = [&page](std::string_view slot, const std::string& html) {
    page.replace(page.find(slot), slot.size(), html);
  };
  fill("<!--title-->", html_text(study.chosen().load.title));
  fill("<!--body-->", body_html(study));
  return page;
}

}  // namespace poolprobe::load
