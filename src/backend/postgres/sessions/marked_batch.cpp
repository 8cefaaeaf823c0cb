#include "backend/postgres/sessions/marked_batch.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/postgres/libpq/connection.h"
#include "backend/postgres/sessions/committing_run.h"
#include "backend/postgres/text/lexer.h"
#include "core/limits.h"

namespace dbparallel::postgres {
namespace {

constexpr std::string_view kBlockBegan = "DP013";
constexpr std::string_view kTimeIsUp = "DP015";

}  // namespace

Action MarkedBatch::begin(TimePoint now) {
  if (!context_.catalog.ignores_statement) return ended_;
  Send open{.sql = fmt::format("select * from {}.open_marked_batch($1, $2, $3, $4, $5, $6, $7, $8, {})",
                               context_.schema, may_skip_flush()),
            .arguments = opening_arguments(now)};
  std::ranges::move(keys(), std::back_inserter(open.arguments));
  open.arguments.push_back({context_.started});
  return open;
}

Action MarkedBatch::proceed(Reply reply) {
  if (step_ == Step::Count) return after_count(reply);
  if (step_ == Step::Block && !reply.error && !ends_early_) {
    ended_.committed = tasks_.size();
    return ended_;
  }
  if (step_ == Step::Block) {
    step_ = Step::Count;
    error_ = std::move(reply.error);
    const std::string end_mark = error_ ? fmt::format("select {}.end_mark({}, {}); ", context_.schema,
                                                      literal(context_.started), has_begun_)
                                        : "";
    // The task may have committed a role that has no right to these calls.
    return Send{.sql = fmt::format("set session authorization default; {}select {}.end_batch({}, {})",
                                   end_mark, context_.schema, key_literals(), context_.catalog.has_dblink)};
  }
  if (reply.error) return ended_;
  const BatchOpening opening(reply.rows.at(0), settings_to_apply(*tasks_.front()));
  if (meets_obstacle(opening.obstacle)) return ended_;
  step_ = Step::Block;
  has_sent_task_ = true;
  return Send{.sql = "do " + literal(block(opening))};
}

void MarkedBatch::hear(const Notice& notice) {
  ends_early_ = ends_early_ || notice.code == kTimeIsUp;
  if (has_begun_) BatchRun::hear(notice);
  has_begun_ = has_begun_ || notice.code == kBlockBegan;
}

std::string MarkedBatch::block(const BatchOpening& opening) const {
  // No argument of a task's call can name these variables, since the call has run by itself.
  std::string body = fmt::format(
      "declare batch {0}.marked_batch := ({1}, {2}, {3}, {4}, '{5} us', {6}, {7})::{0}.marked_batch; "
      "began timestamptz := {0}.begin_marked(batch, 1); "
      "begin commit; raise info using errcode = '{8}';\n",
      context_.schema, key_literals(), literal(context_.started), opening.start, to_seconds(kBatchBudget),
      kQuickTask.count(), may_skip_flush() && opening.may_skip_flush, context_.catalog.has_dblink,
      kBlockBegan);
  const std::string settings = opening.setting_columns(false);
  for (std::size_t place = 1; place <= tasks_.size(); ++place) {
    if (!settings.empty()) body += fmt::format("perform null{}; commit;\n", settings);
    // The comment follows the first word, since the server may drop one at either end.
    const std::string_view call = split_statements(tasks_[place - 1]->sql).at(0);
    const std::string_view word = Lexer(call).next().value_or(Token()).text;
    fmt::format_to(std::back_inserter(body),
                   "{0}{1}\n{2};\nset{1}\nconstraints all immediate; set session authorization default;\n"
                   "call {3}.pass_marked(began, batch, {4}); if began is null then return; end if;\n",
                   word, place_comment(place), call.substr(word.size()), context_.schema, place);
  }
  return body + "end";
}

Action MarkedBatch::after_count(const Reply& reply) {
  if (reply.error) return Abandon{error_.value_or(*reply.error).message};
  ended_.committed = static_cast<std::size_t>(to_number(reply.rows.back().at(0)));
  if (!error_ || !has_begun_ || ended_.committed >= tasks_.size()) return ended_;
  TaskError error = std::move(*error_);
  error.note_commit();
  const std::string& sql = tasks_[ended_.committed]->sql;
  error.position = position_in_text(sql, sql, 0, 0);
  return blame(std::move(error));
}

}  // namespace dbparallel::postgres
