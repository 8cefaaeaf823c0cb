#include "backend/postgres/sessions/protocol_driver.h"

#include <algorithm>

namespace dbparallel::postgres {
namespace {

constexpr std::size_t kInnerQueryEndBytes = 32;

struct Drive {
  ProtocolDriver driver;
  Reply reply;
};

void note_result(const PGresult& result, Reply& reply, Protocol& protocol) {
  const ExecStatusType status = PQresultStatus(&result);
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) return;
  ++reply.statements_done;
  // libpq changes nothing here, though it asks for a mutable result.
  if (std::string_view(PQcmdStatus(const_cast<PGresult*>(&result))) != "COMMIT") return;
  reply.committed = true;
  protocol.note_commit();
}

void copy_rows(const PGresult& result, Reply& reply) {
  for (int row = 0; row < PQntuples(&result); ++row) {
    Reply::Row& fields = reply.rows.emplace_back();
    for (int column = 0; column < PQnfields(&result); ++column)
      fields.emplace_back(field_text(result, row, column));
  }
}

void note_error(const PGresult& result, Reply& reply) {
  const std::string_view query = diagnostic(result, PG_DIAG_INTERNAL_QUERY);
  reply.inner_query_end = query.substr(query.size() - std::min(query.size(), kInnerQueryEndBytes));
  reply.inner_position = static_cast<int>(to_number(diagnostic(result, PG_DIAG_INTERNAL_POSITION)));
}

void take_step(const std::shared_ptr<Drive>& drive) {
  const ProtocolDriver& driver = drive->driver;
  Action action = driver.protocol.resume(std::exchange(drive->reply, {}));
  if (auto* ended = std::get_if<RunEnded>(&action)) return driver.on_end(std::move(*ended));
  if (const auto* abandon = std::get_if<Abandon>(&action)) return driver.connection.abandon(abandon->reason);
  if (std::holds_alternative<AwaitMark>(action)) return driver.on_await_mark();

  auto& send = std::get<Send>(action);
  driver.connection.send(
      {.sql = std::move(send.sql),
       .on_result =
           [drive, is_task = send.is_task, own = send.own_statements](const PGresult& result) {
             if (!is_task) copy_rows(result, drive->reply);
             if (is_task && drive->reply.statements_done >= own) drive->driver.results.add(result);
             note_result(result, drive->reply, drive->driver.protocol);
           },
       .on_done =
           [drive, sent = driver.loop.now()](std::optional<TaskError> error) {
             Reply& reply = drive->reply;
             reply.error = std::move(error);
             reply.in_transaction = drive->driver.connection.in_transaction();
             reply.now = drive->driver.loop.now();
             reply.elapsed = reply.now - sent;
             take_step(drive);
           },
       .by_row = send.is_task,
       .on_copy_row = [drive](std::string_view line) { drive->driver.results.add_copy_row(line); },
       .arguments = std::move(send.arguments),
       .pipeline = std::move(send.pipeline),
       .second_arguments = std::move(send.second_arguments),
       .on_error = [drive](const PGresult& result) { note_error(result, drive->reply); }});
}

}  // namespace

void drive(ProtocolDriver driver) {
  const TimePoint now = driver.loop.now();
  const bool in_transaction = driver.connection.raw() != nullptr && driver.connection.in_transaction();
  take_step(
      std::make_shared<Drive>(Drive{std::move(driver), {.in_transaction = in_transaction, .now = now}}));
}

}  // namespace dbparallel::postgres
