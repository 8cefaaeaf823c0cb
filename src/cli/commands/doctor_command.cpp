#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/health.h"
#include "cli/terminal/json_output.h"
#include "cli/terminal/terminal.h"

namespace dbparallel::cli {
namespace {

std::vector<Finding> examine(const Database& database) {
  std::vector<Finding> findings;
  try {
    const auto client = database.connect();
    findings.push_back(check_schema(database, *client));
    if (findings.back().level != Finding::Level::Ok) return findings;
    findings.push_back(check_pump(*client));
    findings.push_back(check_pause(*client));
    std::ranges::copy(client->diagnose(), std::back_inserter(findings));
  } catch (const Error& error) {
    // An error's last line is its fix.
    const std::string message = error.what();
    const std::size_t last_break = message.rfind('\n');
    findings.push_back({"access", Finding::Level::Problem, message.substr(0, last_break),
                        last_break == std::string::npos ? "" : message.substr(last_break + 1)});
  }
  return findings;
}

void print_finding(const Finding& finding) {
  constexpr auto kColors = std::to_array({Color::Green, Color::Yellow, Color::Red});
  const std::string level = fmt::format("{:8}", name_of(finding.level));
  const std::string indent(21, ' ');
  fmt::print("{} {:11} {}\n", paint(level, kColors.at(static_cast<std::size_t>(finding.level))),
             finding.check, printable_lines(finding.detail, indent));
  if (!finding.fix.empty()) fmt::print("{}Fix: {}\n", indent, printable(finding.fix));
}

ExitCode doctor(const Context& context, bool json) {
  const std::vector<Finding> findings = examine(*context.database());
  if (json) {
    print_json(findings);
  } else {
    std::ranges::for_each(findings, print_finding);
  }
  const bool is_sound = std::ranges::count(findings, Finding::Level::Problem, &Finding::level) == 0;
  return is_sound ? ExitCode::Success : ExitCode::Failed;
}

}  // namespace

Command doctor_command() {
  auto json = std::make_shared<bool>();
  return {
      .name = "doctor",
      .summary = "Check the set-up, and say how to fix it.",
      .details =
          "It checks the schema, the pumps, privileges, each role's login, poolers, targets and free "
          "connections. Run "
          "it under the pump's account, so that it tries the pump's credentials.",
      .examples = {"doctor", "doctor --json"},
      .options = {json_option(*json)},
      .run = [json](const Context& context) { return doctor(context, *json); },
  };
}

}  // namespace dbparallel::cli
