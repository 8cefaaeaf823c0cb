#include "backend/postgres/sessions/batch_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/postgres/libpq/connection.h"

namespace dbparallel::postgres {
namespace {

// See batch_obstacle.sql.
constexpr std::int64_t kSessionOutOfDate = -1;
constexpr std::int64_t kCatalogChanged = -2;
constexpr std::string_view kLeftReadOnly = "DP014";
constexpr std::string_view kPlaceComment = "\n-- dbparallel ";

}  // namespace

Action BatchRun::resume(Reply reply) {
  switch (phase_) {
    case Phase::Start:
      if (!admit(context_, *tasks_.front())) return RunEnded{.retire_session = true};
      if (!context_.catalog.stamp.empty()) break;
      phase_ = Phase::Inspect;
      return context_.catalog.query(context_.schema);
    case Phase::Inspect:
      context_.catalog.read(reply, tasks_.front()->key.job);
      break;
    case Phase::Tasks:
      return proceed(std::move(reply));
    case Phase::Procedures:
      procedures_.read(reply);
      return check_procedures();
  }
  if (!context_.catalog.allows_batches) return ended_;
  phase_ = Phase::Tasks;
  return begin(reply.now);
}

void BatchRun::hear(const Notice& notice) {
  if (phase_ != Phase::Tasks || !has_sent_task_) return;
  std::size_t place = place_in(notice.context);
  if (place == 0) place = place_in(notice.inner_query);
  if (tasks_.size() == 1) place = 1;
  if (place >= 1 && place <= tasks_.size()) messages_[place].add(notice.level, notice.text());
}

std::vector<AttemptMessages> BatchRun::late_messages() const {
  std::vector<AttemptMessages> late;
  late.reserve(messages_.size());
  for (const auto& [place, log] : messages_) late.push_back({tasks_[place - 1]->key, log.text()});
  return late;
}

std::vector<Argument> BatchRun::keys() const {
  return {array_of(tasks_, [](const auto& task) { return task->key.job; }),
          array_of(tasks_, [](const auto& task) { return task->key.task; }),
          array_of(tasks_, [](const auto& task) { return task->key.attempt; })};
}

std::string BatchRun::key_literals() const {
  const std::vector<Argument> arrays = keys();
  return fmt::format("'{}', '{}', '{}'", arrays[0].bytes, arrays[1].bytes, arrays[2].bytes);
}

std::vector<Argument> BatchRun::opening_arguments(TimePoint now) {
  const auto last_read = std::ranges::max_element(tasks_, {}, &Task::read_at);
  check_ = context_.catalog.checks.claim(context_.session_stamp, (*last_read)->read_at, now);
  const SessionSettings settings = settings_to_apply(*tasks_.front());
  return {texts_of(settings, &SessionSettings::value_type::first),
          texts_of(settings, &SessionSettings::value_type::second),
          {check_.session_stamp},
          {check_.of_catalog ? context_.catalog.stamp : ""}};
}

bool BatchRun::meets_obstacle(std::int64_t answer) {
  ended_.retire_session = answer == kSessionOutOfDate;
  if (answer == kCatalogChanged) context_.catalog.expire();
  if (answer == kSessionOutOfDate) context_.catalog.checks.forget();
  if (answer >= 0) note_checks_passed();
  return answer < 0;
}

bool BatchRun::may_skip_flush() const {
  return has_default_durability(context_, *tasks_.front()) && keeps_work_inside(context_);
}

std::string BatchRun::place_comment(std::size_t place) { return fmt::format("{}{}", kPlaceComment, place); }

std::size_t BatchRun::place_in(std::string_view text) {
  const std::size_t comment = text.rfind(kPlaceComment);
  if (comment == std::string_view::npos) return 0;
  return static_cast<std::size_t>(to_number(text.substr(comment + kPlaceComment.size())));
}

RunEnded& BatchRun::blame(TaskError error) {
  ended_.next = RunEnded::Next::Failed;
  ended_.error = std::move(error);
  if (const auto log = messages_.extract(ended_.committed + 1)) ended_.output.messages = log.mapped().text();
  return ended_;
}

Action BatchRun::blame_unless_excused(TaskError error) {
  // A run by itself knows what to do with a transaction that is left read-only.
  if (error.code == kLeftReadOnly) return ended_;
  excuse_if_session_is_spoilt(context_, blame(std::move(error)));
  const Task& task = *tasks_[ended_.committed];
  if (ended_.error.code != "2D000" || declared_commits(task) == false) return ended_;
  const TextReading text = read_text(task.sql);
  if (!text.begin.empty()) return ended_;
  // A procedure may have been replaced by one that commits.
  procedures_ = ProcedureCheck(text.code);
  return check_procedures();
}

Action BatchRun::check_procedures() {
  phase_ = Phase::Procedures;
  if (std::optional<Send> query = procedures_.next_query()) return std::move(*query);
  if (procedures_.may_commit()) ended_.next = RunEnded::Next::NeedsMark;
  return ended_;
}

}  // namespace dbparallel::postgres
